import { tf, type Model, type Output, type Tensor } from '@credence/compute';
import { stackRows } from '@credence/contracts';

import {
  byClass,
  meanOf,
  momentsOf,
  squaredMahalanobis,
  whitening,
} from './mathematics/gaussians.ts';
import { asStack, memberOf } from './mathematics/stacks.ts';
import { fitSurprise, surprise } from './mathematics/surprise.ts';
import { usualErrors } from './mathematics/usual.ts';
import { withWeights, type FitContext } from './method.ts';

// Reconstruction error misses inputs that are easy to rebuild, such as smooth ones. `novelty` joins
// it with the distance in the latent space. It is fitted on familiar rows alone.

export interface Rebuilt {
  /** One-hot: [batch, classes]. */
  predicted: Tensor;
  /** The predicted class's squared errors: [batch, inputs]. */
  errors: Tensor;
  /** Its reconstruction: [batch, inputs]. */
  reconstruction: Tensor;
}

/** The errors as multiples of what is usual for their column or pixel, in the predicted class. */
export const standardised = (output: Output, { predicted, errors }: Rebuilt): Tensor =>
  tf.div(errors, tf.matMul(predicted, output('novelty.usualErrors')));

/** What the latent code holds: each rebuilt input's squared distance from its mean in the predicted class. */
const departure = (output: Output, { predicted, reconstruction }: Rebuilt): Tensor =>
  tf.square(tf.sub(reconstruction, tf.matMul(predicted, output('novelty.usualReconstructions'))));

/** An odd value that the bottleneck lets through has no error, so this adds the standardised departure. */
export const combined = (output: Output, rebuilt: Rebuilt): Tensor =>
  tf.add(
    standardised(output, rebuilt),
    tf.div(
      departure(output, rebuilt),
      tf.matMul(rebuilt.predicted, output('novelty.usualDepartures')),
    ),
  );

function evidence(output: Output, rebuilt: Rebuilt): { error: Tensor; distance: Tensor } {
  const distances = squaredMahalanobis(
    asStack(output('features')),
    output('novelty.means'),
    output('novelty.whitenings'),
  );
  return {
    error: tf.sum(standardised(output, rebuilt), 1),
    distance: tf.sum(tf.mul(distances, rebuilt.predicted), 1),
  };
}

/** The sum of the two -log p. */
export function novelty(output: Output, rebuilt: Rebuilt): Tensor {
  const { error, distance } = evidence(output, rebuilt);
  return tf.add(
    surprise(error, output('novelty.errorTail')),
    surprise(distance, output('novelty.distanceTail')),
  );
}

export function fitNovelty(
  trained: Model,
  { observe, parts }: Pick<FitContext<unknown>, 'observe' | 'parts'>,
  rebuild: (output: Output) => Rebuilt,
): Model {
  const { codes, labels } = observe(trained, 'training', (output, _, y) => ({
    codes: memberOf(output('features'), y),
    labels: y,
  }));
  const features = codes!.shape[1]!;
  const overall = momentsOf(codes!);
  const classes = byClass(codes!, labels!).map(momentsOf);
  const { errors, predicted, reconstruction } = observe(trained, 'validation', (output) => ({
    ...rebuild(output),
  }));
  const model = withWeights(trained, {
    'novelty.means': stackRows(
      classes.map(({ mean }) => mean),
      [features, 1],
    ),
    'novelty.whitenings': stackRows(
      classes.map((each) => whitening(each, overall)),
      [features, features],
    ),
    'novelty.usualErrors': usualErrors(errors!, predicted!, parts),
    'novelty.usualReconstructions': stackRows(byClass(reconstruction!, predicted!).map(meanOf), [
      parts.length,
    ]),
  });

  const { error, distance, departures } = observe(model, 'validation', (output) => {
    const rebuilt = rebuild(output);
    return { ...evidence(output, rebuilt), departures: departure(output, rebuilt) };
  });
  return withWeights(model, {
    'novelty.usualDepartures': usualErrors(departures!, predicted!, parts),
    'novelty.errorTail': fitSurprise(error!.values),
    'novelty.distanceTail': fitSurprise(distance!.values),
  });
}
