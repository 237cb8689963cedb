import type { Example } from '@credence/contracts';
import { pictureUrl } from '@credence/data';

import type { Compile, Fitted } from '../predictor.ts';

const MOST_RECONSTRUCTIONS = 3;

/** Its results have `rebuilt`, [rows, classes, inputs], if the method rebuilds its inputs. */
export const createRebuilder = (compile: Compile): ReturnType<Compile> =>
  compile((predict, x) => {
    const { outputs, reconstructions } = predict(x);
    return { outputs, ...(reconstructions && { rebuilt: reconstructions() }) };
  });

/** One image, as each of its likeliest classes rebuilds it. */
export function reconstructionsOf(
  { manifest, preprocessing }: Fitted,
  rebuilt: Float32Array,
  probabilities: Float64Array,
): Promise<Example['reconstructions']> {
  const size = rebuilt.length / probabilities.length;
  const likeliest = [...probabilities.keys()].toSorted(
    (a, b) => probabilities[b]! - probabilities[a]!,
  );
  return Promise.all(
    likeliest.slice(0, MOST_RECONSTRUCTIONS).map(async (c) => ({
      class: manifest.classes[c]!,
      picture: await pictureUrl(rebuilt.subarray(c * size, (c + 1) * size), preprocessing.image!),
    })),
  );
}
