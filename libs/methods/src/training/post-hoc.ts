import type { Samples } from '@credence/compute';
import { LIMITS, methodOptions, pastLimit, type FloatArray, type Split } from '@credence/contracts';
import { readLabelledSamples } from '@credence/data';

import { readingOf } from '../bundle.ts';
import { classify, fittedName } from '../classifier.ts';
import { withWeights, type PostHocMethod } from '../method.ts';
import type { Fitted } from '../predictor.ts';
import type { FitRequest, Workbench } from './fit.ts';
import { observe, oneHot } from './observe.ts';

/** Adds to a base, whose weights and preprocessing stay as they are. */
export async function fitPostHoc(
  { db, executor }: Workbench,
  method: PostHocMethod,
  request: FitRequest,
): Promise<Fitted> {
  const { reference, bundle: base } = request.base!;
  const { manifest, model, preprocessing } = base;
  const options = method.options.parse(request.options);
  const read = async (split: Split): Promise<Samples> =>
    oneHot(
      await readLabelledSamples(db, request.dataset, readingOf(base), [split]),
      manifest.classes.length,
    );
  const splits = { training: await read('train'), validation: await read('validation') };

  const fitted = method.fit(
    (split) =>
      observe(executor, model, splits[split], (forward, x, labels) => {
        const prediction = classify(manifest, forward, x);
        const features = prediction.features();
        if (split === 'training' && features.shape[1]! > LIMITS.baseFeatures)
          throw pastLimit(reference, LIMITS.baseFeatures, 'features in a base');
        return { logits: prediction.logits, features, labels };
      }) as Record<'logits' | 'features' | 'labels', FloatArray>,
    options,
  );

  const bases = [
    ...manifest.bases,
    { reference, method: manifest.method, options: manifest.options },
  ];
  const named = Object.entries(fitted).map(([name, array]) => [
    fittedName(bases.length, name),
    array,
  ]);
  return {
    manifest: {
      ...manifest,
      format: 2,
      method: method.name,
      options: methodOptions.parse(options),
      bases,
      scores: [...new Set([...Object.keys(method.scores), ...manifest.scores])],
      errorScore: method.errorScore === 'base' ? manifest.errorScore : method.errorScore,
      oodScore: method.oodScore === 'base' ? manifest.oodScore : method.oodScore,
    },
    model: withWeights(model, Object.fromEntries(named)),
    preprocessing,
  };
}
