import { renamed, scope } from '@credence/compute';
import { LIMITS, methodOptions, pastLimit } from '@credence/contracts';

import {
  statistics,
  type PostHocContext,
  type PostHocMethod,
  type Survey,
} from '../bases/post-hoc.ts';
import { fittedName, predictionOf } from '../chain.ts';
import type { Fitted } from '../predictor.ts';
import { frozen } from './attach.ts';
import { observe, type CourseSetup } from './course.ts';

export interface PostHocSetup extends Omit<CourseSetup, 'options'> {
  reference: string;
  base: Fitted;
  survey: Survey;
}

/**
 * Adds to a base, whose weights and preprocessing stay as they are.
 * @param options With nothing left to `settle`.
 */
export function fitPostHoc(method: PostHocMethod, options: unknown, setup: PostHocSetup): Fitted {
  const { reference, survey, executor } = setup;
  const { manifest, model, preprocessing } = setup.base;
  const features: PostHocContext<unknown>['observe'] = (split) =>
    observe(executor, model, setup[split], (forward, x, labels) => {
      const base = predictionOf(manifest, forward(x));
      if (split === 'training' && base.features().shape[1]! > LIMITS.baseFeatures)
        throw pastLimit(reference, LIMITS.baseFeatures, 'features in a base');
      return { logits: base.outputs, features: base.features(), labels };
    }) as ReturnType<typeof features>;

  using _tensors = scope();
  const fitted =
    method.fit?.({ ...survey, ...frozen(setup.base, setup), options, observe: features }) ??
    statistics({});

  const bases = [
    ...manifest.bases,
    { reference, method: manifest.method, options: manifest.options },
  ];
  const rename = (name: string): string => fittedName(bases.length, name);
  const weights = Object.entries(fitted.weights).map(([name, array]) => [rename(name), array]);
  return {
    manifest: {
      ...manifest,
      format: 3,
      method: method.name,
      options: methodOptions.parse(options),
      seed: method.seeded ? setup.seed : manifest.seed,
      bases,
      cuts: survey.cuts,
      scores: [...new Set([...Object.keys(method.scores), ...manifest.scores])],
      errorScore: method.errorScore === 'base' ? manifest.errorScore : method.errorScore,
      oodScore: method.oodScore === 'base' ? manifest.oodScore : method.oodScore,
    },
    model: {
      network: {
        ...model.network,
        layers: [...model.network.layers, ...renamed(fitted.network, rename)],
      },
      weights: { ...model.weights, ...Object.fromEntries(weights) },
    },
    preprocessing,
  };
}
