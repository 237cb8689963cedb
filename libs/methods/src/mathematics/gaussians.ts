import { fromTensor, scope, tf, toTensor, type Tensor } from '@credence/compute';
import { pickRows, rowSize, type FloatArray } from '@credence/contracts';
import { CholeskyDecomposition, inverse, Matrix } from 'ml-matrix';

/** The rows of `values` for each class of one-hot `labels`. */
export function byClass(values: FloatArray, labels: FloatArray): FloatArray[] {
  const [rows, classes] = labels.shape as [number, number];
  const all = Array.from({ length: rows }, (_, row) => row);
  return Array.from({ length: classes }, (_, c) =>
    pickRows(
      values,
      all.filter((row) => labels.values[row * classes + c] === 1),
    ),
  );
}

/** Of the rows. No rows give zeros. */
export function meanOf(array: FloatArray): Float32Array {
  const sums = new Float64Array(rowSize(array));
  for (let i = 0; i < array.values.length; i++) sums[i % sums.length]! += array.values[i]!;
  return Float32Array.from(sums, (sum) => sum / (array.shape[0] || 1));
}

export interface Moments {
  rows: number;
  mean: Float32Array;
  covariance: Matrix;
}

/** Of [rows, features]. No rows give zeros. */
export function momentsOf(values: FloatArray): Moments {
  const [rows, features] = values.shape as [number, number];
  if (rows === 0)
    return { rows, mean: new Float32Array(features), covariance: Matrix.zeros(features, features) };
  using _tensors = scope();
  const x = toTensor(values);
  const mean = tf.mean(x, 0);
  const centred = tf.sub(x, mean);
  const covariance = new Matrix(tf.matMul(centred, centred, true).arraySync() as number[][]).div(
    rows,
  );
  return { rows, mean: fromTensor(mean).values, covariance };
}

/**
 * W such that ‖W(x - mean)‖ is the Mahalanobis distance: [features, features].
 * The fewer the rows, the more their covariance gives way to the plain variances of `overall`.
 */
export function whitening(
  { rows, covariance }: Omit<Moments, 'mean'>,
  overall: Moments,
): Float32Array {
  const variances = overall.covariance.diag();
  const share = Math.max(1e-3, (variances.length / (variances.length + rows)) ** 2);
  // A feature that never varies still needs some width.
  const floor = 1e-3 * Matrix.rowVector(variances).mean() || 1;
  const target = Matrix.diag(variances.map((variance) => share * (variance + floor)));
  const blended = Matrix.add(covariance, covariance.transpose())
    .mul((1 - share) / 2)
    .add(target);
  return Float32Array.from(
    inverse(new CholeskyDecomposition(blended).lowerTriangularMatrix).to1DArray(),
  );
}

/** For x [1 or classes, features, batch] and means [classes, features, 1]: [batch, classes]. */
export const squaredMahalanobis = (x: Tensor, means: Tensor, whitenings: Tensor): Tensor =>
  tf.transpose(tf.sum(tf.square(tf.matMul(whitenings, tf.sub(x, means))), 1));
