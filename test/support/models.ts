import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { interpret, tf, toTensor, type Tensor } from '@credence/compute';
import { traced } from '@credence/compute/native';

import { readModel, type ReadModel } from '../../libs/methods/src/importers/read-model.ts';

export async function readBytes(bytes: Uint8Array | string): Promise<ReadModel> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'credence-model-'));
  writeFileSync(join(folder.path, 'file'), bytes);
  return await readModel(join(folder.path, 'file'));
}

/** What the original model gave, from a traced run. */
export function runImported(
  { model, output, endsIn }: ReadModel,
  shape: number[],
  values: ArrayLike<number>,
) {
  const weights = Object.entries(model.weights).map(([name, array]) => [name, toTensor(array)]);
  const forward = interpret(model.network, Object.fromEntries(weights));
  const x = tf.tensor(Float32Array.from(values), shape);
  using compiled = traced.compile(
    (inputs) => inputs.map((input) => forward(input)(output)),
    [tf.zeros(shape)],
  );
  const [y] = compiled.run([x]) as [Tensor];
  return endsIn ? tf[endsIn](y) : y;
}
