import type { Forward, Tensor } from '@credence/compute';
import type { Manifest } from '@credence/contracts';

import { methodNamed } from './catalogue.ts';
import type { Prediction } from './method.ts';

/** The names under which a bundle holds what a post-hoc method fitted, counted from the first on the base. */
export const fittedName = (stage: number, name: string): string => `stage${stage}/${name}`;

/** A version's prediction: its trained method's, then each post-hoc method's on top. */
export function classify(
  manifest: Pick<Manifest, 'method' | 'options' | 'bases'>,
  forward: Forward,
  x: Tensor,
): Prediction {
  const output = forward(x);
  let prediction: Prediction | undefined;
  for (const [stage, { method: name, options }] of [...manifest.bases, manifest].entries()) {
    const method = methodNamed(name);
    if (!method.needsBase) prediction = method.predict(output, x, method.options.parse(options));
    else {
      const base = prediction!;
      const { logits, scores } = method.predict(
        base,
        (weight) => output(fittedName(stage, weight)),
        method.options.parse(options),
      );
      prediction = { ...base, logits, scores: { ...base.scores, ...scores } };
    }
  }
  return prediction!;
}
