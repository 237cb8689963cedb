import type { TensorInfo } from '@tensorflow/tfjs';

import { backend } from './backend.ts';
import { runShader } from './shaders.ts';

/** The most values that one thread adds up. */
const RUN = 160;

/** Sums `x`, taken as [outer, length, inner], along its middle axis. tfjs would first transpose it. */
export function sumMiddle(
  x: TensorInfo,
  [outer, length, inner]: [number, number, number],
  shape: number[],
): TensorInfo {
  const parts = length <= RUN ? 1 : Math.max(Math.ceil(Math.sqrt(length)), Math.ceil(length / RUN));
  const sums = runShader({
    inputs: { x },
    shape: parts === 1 ? shape : [outer, parts, inner],
    code: `
      let start = index / ${parts * inner} * ${length * inner} + index % ${inner};
      var sum = 0.0;
      for (var i = index / ${inner} % ${parts}; i < ${length}; i += ${parts}) { sum += x[start + i * ${inner}]; }
      result[index] = sum;`,
  });
  if (parts === 1) return sums;
  using _sums = { [Symbol.dispose]: () => backend().disposeData(sums.dataId) };
  return sumMiddle(sums, [outer, parts, inner], shape);
}
