import { execFile } from 'node:child_process';
import { mkdtempDisposableSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

import type { Tensor } from '@credence/compute';
import { TENSORFLOW_ENV } from '@credence/contracts/tensorflow-env';
import type { Tensor4D } from '@tensorflow/tfjs';

import { heading, median, row } from './report.ts';

const run = promisify(execFile);

async function peakOfAllCores(): Promise<number> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'credence-bench-'));
  const program = join(folder.path, 'peak');
  await run('g++', ['-O3', '-march=native', join(import.meta.dirname, 'peak.cc'), '-o', program]);
  const cores = await Promise.all(
    Array.from({ length: availableParallelism() }, () => run(program)),
  );
  return cores.reduce((sum, { stdout }) => sum + Number(stdout), 0);
}

/** How near the large products come to what the processor can do at all. */
export async function benchPeak(): Promise<void> {
  Object.assign(process.env, TENSORFLOW_ENV);
  const { traced } = await import('@credence/compute/native');
  const { tf } = await import('@credence/compute');
  const convolve = ([x, w]: Tensor[]): Tensor => tf.conv2d(x as Tensor4D, w as Tensor4D, 1, 'same');
  const peak = await peakOfAllCores();
  heading('Work', 'GFLOP/s', `Of the peak, ${peak.toFixed(0)}`);
  for (const [title, fn, shapes] of [
    [
      'Two matrices of 2,048 x 2,048',
      ([a, b]: Tensor[]) => tf.matMul(a!, b!),
      [
        [2048, 2048],
        [2048, 2048],
      ],
    ],
    [
      "`cnn`'s largest convolution",
      convolve,
      [
        [128, 14, 14, 32],
        [3, 3, 32, 32],
      ],
    ],
    [
      "One of ResNet-18's first stage",
      convolve,
      [
        [16, 56, 56, 64],
        [3, 3, 64, 64],
      ],
    ],
    [
      'One of its last',
      convolve,
      [
        [16, 7, 7, 512],
        [3, 3, 512, 512],
      ],
    ],
  ] as const) {
    const inputs = shapes.map((shape) => tf.ones([...shape]));
    using compiled = traced.compile((tensors) => [fn(tensors)], inputs);
    const times = Array.from({ length: 21 }, () => {
      const started = performance.now();
      tf.dispose(compiled.run(inputs));
      return performance.now() - started;
    });
    const rate = (2e-6 * (inputs[0]!.size / shapes[0].at(-1)!) * inputs[1]!.size) / median(times);
    row(title, rate.toFixed(0), `${((100 * rate) / peak).toFixed(0)}%`);
  }
}
