import { badInput, quote } from '@credence/contracts';

import { bufferOf, type Neighbours } from '../files.ts';
import { checkShape, checkWeights, sizeOf, type Constant } from '../graph/arrays.ts';
import type { Converted } from '../graph/finish.ts';
import { refuse } from '../refusals.ts';
import { convertKeras } from './convert.ts';
import { parseTopology, type LayerSpec } from './topology.ts';
import { findWeight, type Stored } from './weights.ts';

interface Entry {
  name: string;
  shape: number[];
  dtype: string;
  quantization?: { dtype: string; scale?: number; min?: number };
}

interface ModelJson {
  modelTopology?: Partial<LayerSpec> & {
    model_config?: LayerSpec;
    keras_version?: string;
    node?: unknown;
  };
  weightsManifest?: { paths: string[]; weights: Entry[] }[];
}

const ARRAYS = new Map(
  Object.entries({
    float32: Float32Array,
    float16: Float16Array,
    int32: Int32Array,
    uint8: Uint8Array,
    uint16: Uint16Array,
  }),
);

function storedIn(shards: Uint8Array[], entries: Entry[]): Stored {
  const total = shards.reduce((sum, { length }) => sum + length, 0);
  let end = 0;
  const stored = entries.map(({ name, shape, dtype, quantization }): Stored[number] => {
    checkShape(shape);
    const Typed =
      ARRAYS.get(quantization?.dtype ?? dtype) ??
      refuse(`the type of the weights ${quote(name)} is not supported`);
    const [from, to] = [end, (end += sizeOf(shape) * Typed.BYTES_PER_ELEMENT)];
    const { scale = 1, min = 0 } = quantization ?? {};
    const read = (): Constant => {
      const values = new Float32Array(new Typed(bufferOf(bytes.subarray(from, to))));
      return { shape, values: quantization ? values.map((value) => value * scale + min) : values };
    };
    return [name, read];
  });
  if (end !== total)
    refuse(
      `its weights take ${end} bytes, and its shards hold ${total}. They are cut short, or belong to another model`,
    );
  const bytes = Buffer.concat(shards);
  return stored;
}

export function readTfjs(json: Uint8Array, neighbours: Neighbours): Converted {
  const { modelTopology: topology, weightsManifest: groups } = parseTopology(
    new TextDecoder().decode(json),
  ) as ModelJson;
  if (topology?.node)
    throw badInput(
      'The file is a TensorFlow.js graph model. Convert it with --output_format=tfjs_layers_model, or export the original to ONNX.',
    );
  if (!topology || !groups)
    refuse('it lacks the modelTopology or the weightsManifest of a TensorFlow.js model');
  checkWeights(
    groups.flatMap(({ weights }) => weights).reduce((sum, { shape }) => sum + sizeOf(shape), 0),
  );
  const stored = groups.flatMap(({ paths, weights }) => storedIn(paths.map(neighbours), weights));
  const model = topology.model_config ?? (topology as LayerSpec);
  return convertKeras(model, topology.keras_version ?? 'tfjs', (path, name) =>
    findWeight(stored, path, name),
  );
}
