import { runInNewContext } from 'node:vm';

import { badInput } from '@credence/contracts';
// Unlike its build for Node, this one has a file system of its own, so no link in a file leads out of it.
import { Dataset, File, Group, ready } from 'h5wasm';

import type { Files } from '../files.ts';
import { checkShape, type Constant } from '../graph/arrays.ts';
import type { Converted } from '../graph/finish.ts';
import { refuse } from '../refusals.ts';
import { convertKeras } from './convert.ts';
import { layersOf, nameOf, parseTopology, type LayerSpec } from './topology.ts';
import { findWeight, withPart, type Stored } from './weights.ts';

const DAMAGED = 'it is cut short or damaged, or keeps its weights in another file';

const hdf5 = await ready;
hdf5.activate_throwing_error_handler();

function withFile(bytes: Uint8Array, read: (file: File) => Converted): Converted {
  using stack = new DisposableStack();
  hdf5.FS.writeFile('model', bytes);
  stack.defer(() => hdf5.FS.unlink('model'));
  const file = stack.adopt(
    guarded(() => new File('model', 'r')),
    (opened) => opened.close(),
  );
  // Some damage sends the library round for ever. A sound file takes far less than this.
  const timeout = 5000 + Math.ceil(bytes.length / 1000);
  try {
    return runInNewContext('read(file)', { read, file }, { timeout }) as Converted;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') refuse(DAMAGED);
    throw error;
  }
}

/** The library's own messages are pages long. */
function guarded<T>(read: () => T): T {
  try {
    return read();
  } catch {
    return refuse(DAMAGED);
  }
}

function constantOf(dataset: unknown): Constant {
  if (!(dataset instanceof Dataset)) refuse('its weights are missing, or kept in another file');
  const shape = dataset.shape ?? [];
  checkShape(shape);
  if (dataset.metadata.type !== hdf5.H5T_class_t.H5T_FLOAT.value)
    refuse('its weights are not floating-point numbers');
  const values = guarded(() => dataset.value) as ArrayLike<number> | number;
  return { shape, values: new Float32Array(typeof values === 'number' ? [values] : values) };
}

/** A long list of names is split over numbered attributes. */
function namesIn({ attrs }: Group): string[] {
  const names = Object.keys(attrs).filter((name) => name.startsWith('weight_names'));
  return names.flatMap((name) => [...(attrs[name]!.value as string[])]);
}

export const readH5 = (bytes: Uint8Array): Converted =>
  withFile(bytes, (file) => {
    const { model_config, keras_version } = guarded(() => file.attrs);
    if (!model_config)
      throw badInput(
        'The .h5 file holds no model, or its weights alone. Save the whole model, with model.save("model.h5") in place of save_weights.',
      );
    const model = parseTopology(model_config.value as string) as LayerSpec;
    const version = (keras_version ?? (file.get('model_weights') as Group).attrs.keras_version)!
      .value as string;
    // Each of the outermost layers has a group, which for a model holds the weights of all its layers.
    return convertKeras(model, version, (path, name) => {
      const group = guarded(() => file.get(`model_weights/${nameOf(path[1]!)}`));
      if (!(group instanceof Group)) return undefined;
      const stored: Stored = namesIn(group).map((each) => [
        each,
        () => constantOf(guarded(() => group.get(each))),
      ]);
      return path.length > 2 ? findWeight(stored, path, name) : withPart(stored, name)[0]?.[1]();
    });
  });

const snakeCase = (name: string): string =>
  name
    .replaceAll(/\W/g, '')
    .replaceAll(/(.)([A-Z][a-z]+)/g, '$1_$2')
    .replaceAll(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase();

/** A .keras file numbers the layers of each class, and the weights of each layer. */
export function readKerasZip(files: Files): Converted {
  const [model, metadata] = ['config.json', 'metadata.json'].map((name) =>
    parseTopology(new TextDecoder().decode(files.get(name) ?? refuse(`it lacks ${name}`))),
  ) as [LayerSpec, { keras_version: string }];
  return withFile(files.get('model.weights.h5')!, (file) => {
    // Keras 2.13 had another name for the list, and on Windows it joined names with backslashes.
    const paths = new Map(
      guarded(() => file.paths()).map((path) => [
        path.replaceAll('\\', '/').replaceAll('_layer_checkpoint_dependencies', 'layers'),
        path,
      ]),
    );
    return convertKeras(model, metadata.keras_version, (path, _, position) => {
      const folders = path.slice(1).map((spec, i) => {
        const number = layersOf(path[i]!)
          .filter(({ class_name }) => class_name === spec.class_name)
          .indexOf(spec);
        return `layers/${snakeCase(spec.class_name)}${number > 0 ? `_${number}` : ''}`;
      });
      const found = paths.get(`${folders.join('/')}/vars/${position}`);
      return found === undefined ? undefined : constantOf(file.get(found));
    });
  });
}
