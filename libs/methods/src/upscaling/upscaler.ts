import { compileForImages, type Executor } from '@credence/compute';
import type { FloatArray, NamedArrays } from '@credence/contracts';

import { predictionOf } from '../chain.ts';
import { answers, checkFinite, type Fitted, type Runner } from '../predictor.ts';
import { crop, paste, spansOf } from './tiles.ts';

export interface Upscaled {
  image: FloatArray;
  /** A value for each of its pixels. */
  scores: Record<string, Float32Array>;
}

/** Takes one image of any size, [height, width, channels], a tile at a time. */
export function createUpscaler(
  executor: Executor,
  { manifest, model, preprocessing }: Fitted,
): Runner<Upscaled> {
  const { factor, enlargesFirst, multiple } = preprocessing.upscale!;
  const ratio = enlargesFirst ? 1 : factor;
  const inference = compileForImages(
    executor,
    model,
    preprocessing.image!,
    multiple,
    (forward, x) => answers(manifest, predictionOf(manifest, forward(x))),
  );
  return {
    run(small) {
      const [height, width] = small.shape as [number, number];
      const whole: NamedArrays = {};
      for (const down of spansOf(height, multiple))
        for (const across of spansOf(width, multiple)) {
          const tile = crop(small, [down.start, across.start], [down.length, across.length]);
          for (const [name, part] of Object.entries(checkFinite(inference.run(tile)))) {
            const channels = part.shape[2] ?? 1;
            whole[name] ??= {
              shape: [ratio * height, ratio * width, channels],
              values: new Float32Array(ratio ** 2 * height * width * channels),
            };
            paste(part, whole[name], down, across, ratio);
          }
        }
      const { outputs, ...scores } = whole;
      return {
        image: outputs!,
        scores: Object.fromEntries(
          Object.entries(scores).map(([name, { values }]) => [name, values]),
        ),
      };
    },
    [Symbol.dispose]: () => inference[Symbol.dispose](),
  };
}
