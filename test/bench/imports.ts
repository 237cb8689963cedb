import { mkdtempDisposableSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { TENSORFLOW_ENV } from '@credence/contracts/tensorflow-env';
import { zipSync } from 'fflate';

import { heading, row, runPeer } from './report.ts';

interface Case {
  family: string;
  opset: number;
  folder: string;
  shape: number[];
  /** How far onnxruntime is from the same network in 64-bit floats. */
  rounding: number;
}

/** The largest difference from onnxruntime's outputs. The networks have random weights, so no data is read. */
export async function benchImports(): Promise<void> {
  Object.assign(process.env, TENSORFLOW_ENV);
  const { scope, tf } = await import('@credence/compute');
  const { readBytes, runImported } = await import('../support/models.ts');
  using exports = mkdtempDisposableSync(join(tmpdir(), 'credence-imports-'));
  const cases = runPeer('imports.py', exports.path) as Case[];

  async function gapOf({ folder, shape }: Case): Promise<string> {
    const files = Object.fromEntries(
      readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]),
    );
    const [input, output] = [files.input!, files.output!].map(
      (bytes) => new Float32Array(new Uint8Array(bytes).buffer),
    );
    const model = await readBytes(zipSync(files, { level: 0 }));
    using _tensors = scope();
    const gaps = tf.abs(tf.sub(runImported(model, shape, input!).flatten(), output!));
    return tf.max(gaps).dataSync()[0]!.toExponential(1);
  }

  heading(
    'Network',
    'Oldest opset',
    'At it, batch of 1',
    'Opset 17, free sizes',
    'Opset 23, dynamo, external weights',
    "onnxruntime's own rounding, at opset 17",
  );
  for (const [family, own] of Map.groupBy(cases, (each) => each.family)) {
    const [{ opset }, { rounding }] = own as [Case, Case];
    row(family, opset, ...(await Array.fromAsync(own, gapOf)), rounding.toExponential(1));
  }
}
