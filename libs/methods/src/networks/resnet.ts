import type { Sketch } from '@credence/compute';

import type { Encoding } from './backbones.ts';

// He et al., "Deep Residual Learning for Image Recognition", 2015.

/** Two 3 x 3 layers beside a shortcut. `resize` is a first layer that changes the shape. */
function block(input: Sketch, resize?: (size: number) => Sketch): Sketch {
  const first = (resize?.(3) ?? input.conv(input.units, 3)).batchNorm().relu();
  return first
    .conv(first.units, 3)
    .batchNorm()
    .add(resize?.(1).batchNorm() ?? input)
    .relu();
}

/** Its maps are the stem's, then each of the four stages'. */
export function resNet18(input: Sketch): Encoding {
  const stem = input.conv(64, 7, 2).batchNorm().relu();
  const maps = [stem, block(block(stem.maxPool(3, 2)))];
  for (const units of [128, 256, 512]) {
    const last = maps.at(-1)!;
    maps.push(block(block(last, (size) => last.conv(units, size, 2))));
  }
  return { features: maps.at(-1)!.globalAveragePool(), maps };
}

/** Retraces those stages from the last map back to the input's shape, with transposed convolutions. */
export function invertedResNet18(input: Sketch, maps: Sketch[]): Sketch {
  let last = maps.at(-1)!;
  for (const { shape } of maps.slice(1, -1).toReversed()) {
    const wide = block(last);
    last = block(wide, (size) => wide.convTranspose(shape, size, 2));
  }
  const stem = block(block(last)).convTranspose(maps[0]!.shape, 3, 2).batchNorm().relu();
  return stem.convTranspose(input.shape, 7, 2);
}
