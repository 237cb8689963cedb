import { readFile, stat } from 'node:fs/promises';

import { badInput, checkModelSize, quoteAll, type CredenceError } from '@credence/contracts';

import { neighboursOf, unzip, type Files } from './files.ts';
import type { Converted } from './graph/finish.ts';
import { within } from './refusals.ts';

export interface ReadModel extends Converted {
  format: 'onnx' | 'tfjs' | 'keras';
}

const pickled = (): CredenceError =>
  badInput(
    'The file is a Python pickle, such as a PyTorch .pt or .pth, which cannot be read without running its code. Export the model to ONNX, as with torch.onnx.export(model.eval(), example, "model.onnx").',
  );

const headOf = (bytes: Uint8Array): string => Buffer.from(bytes.subarray(0, 64)).toString('latin1');

/** Reads an .onnx, a Keras .h5 or .keras, or a zip of a model and its weights. The file's name is not consulted. */
export async function readModel(path: string): Promise<ReadModel> {
  checkModelSize((await stat(path)).size);
  const bytes = await readFile(path);
  if (!headOf(bytes).startsWith('PK')) return readMain(new Map([['model', bytes]]), 'model');

  const files = await unzip(path);
  if (files.has('config.json') && files.has('model.weights.h5')) {
    const { readKerasZip } = await import('./keras/h5.ts');
    return { format: 'keras', ...within('The .keras file', () => readKerasZip(files)) };
  }
  return readMain(files, mainOf([...files.keys()]));
}

function mainOf(names: string[]): string {
  if (names.some((name) => name.endsWith('.pkl'))) throw pickled();
  const [models = []] = [/\.(onnx|h5|hdf5)$|model\.json$/i, /\.json$/i]
    .map((pattern) => names.filter((name) => pattern.test(name)))
    .filter(({ length }) => length > 0);
  if (models.length === 1) return models[0]!;
  throw badInput(
    models.length > 1
      ? `There are several models: ${quoteAll(models)}. Import one at a time.`
      : 'The zip holds no .onnx, .h5 or model.json. Convert a TensorFlow SavedModel to ONNX first, with tf2onnx.',
  );
}

async function readMain(files: Files, name: string): Promise<ReadModel> {
  const bytes = files.get(name)!;
  const head = headOf(bytes);
  const neighbours = neighboursOf(files, name);
  if (head.startsWith('\x89HDF')) {
    const { readH5 } = await import('./keras/h5.ts');
    return { format: 'keras', ...within('The .h5 file', () => readH5(bytes)) };
  }
  if (/^(\xef\xbb\xbf)?\s*\{/.test(head)) {
    const { readTfjs } = await import('./keras/tfjs.ts');
    return { format: 'tfjs', ...within('The JSON file', () => readTfjs(bytes, neighbours)) };
  }
  if (head.startsWith('\x80')) throw pickled();
  if (head.startsWith('version https://git-lfs'))
    throw badInput(
      'The file is a Git LFS pointer, not the model. Fetch the model with git lfs pull.',
    );
  const { readOnnx } = await import('./onnx/read.ts');
  return { format: 'onnx', ...within('The ONNX model', () => readOnnx(bytes, neighbours)) };
}
