import { tf, type Model, type Output, type Tensor } from '@credence/compute';
import { stackRows, type FloatArray } from '@credence/contracts';

import { byClass, momentsOf, squaredMahalanobis, whitening } from './mathematics/gaussians.ts';
import { asStack, memberOf } from './mathematics/stacks.ts';
import { fitSurprise, surprise } from './mathematics/surprise.ts';
import { withWeights, type FitContext } from './method.ts';

// Reconstruction error misses inputs that are easy to rebuild, such as smooth ones. `novelty` joins
// it with the distance in the latent space. It is fitted on familiar rows alone.

export interface Rebuilt {
  /** One-hot: [batch, classes]. */
  predicted: Tensor;
  /** The predicted class's squared errors: [batch, inputs]. */
  errors: Tensor;
}

/** The errors as multiples of what is usual for their column or pixel, in the predicted class. */
export const standardised = (output: Output, { predicted, errors }: Rebuilt): Tensor =>
  tf.div(errors, tf.matMul(predicted, output('novelty.usualErrors')));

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
  rebuild: (output: Output, x: Tensor) => Rebuilt,
): Model {
  const { codes, labels } = observe(trained, 'training', (output, _, y) => ({
    codes: memberOf(output('features'), y),
    labels: y,
  }));
  const features = codes!.shape[1]!;
  const overall = momentsOf(codes!);
  const classes = byClass(codes!, labels!).map(momentsOf);
  const { errors, predicted } = observe(trained, 'validation', (output, x) => ({
    ...rebuild(output, x),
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
  });

  const { error, distance } = observe(model, 'validation', (output, x) =>
    evidence(output, rebuild(output, x)),
  );
  return withWeights(model, {
    'novelty.errorTail': fitSurprise(error!.values),
    'novelty.distanceTail': fitSurprise(distance!.values),
  });
}

/** A share of the mean error that every part is allowed, because an image's border has none of its own. */
const FLOOR = 0.03;

/** For each class and input, the mean error of the whole part that the input belongs to: [classes, inputs]. */
function usualErrors(errors: FloatArray, predicted: FloatArray, parts: Int32Array): FloatArray {
  const totalsOf = ({ values }: FloatArray): Float64Array => {
    const totals = new Float64Array(parts.at(-1)! + 1);
    for (let i = 0; i < values.length; i++) totals[parts[i % parts.length]!]! += values[i]!;
    return totals;
  };
  const overall = totalsOf(errors).map((total) => total / errors.shape[0]!);
  const usual = byClass(errors, predicted).map((own) => {
    // The overall mean counts as one more row, which is all that a rare class may have.
    const means = totalsOf(own).map(
      (total, part) => (total + overall[part]!) / (own.shape[0]! + 1),
    );
    const floor = (FLOOR * means.reduce((sum, mean) => sum + mean)) / means.length || 1;
    return Float32Array.from(parts, (part) => means[part]! + floor);
  });
  return stackRows(usual, [parts.length]);
}
