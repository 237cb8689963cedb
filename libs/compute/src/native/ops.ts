import type { GradSaveFunc, Tensor } from '@tensorflow/tfjs';

import { MOMENTUM } from '../ops/batch-norm.ts';
import type { Ops } from '../ops/ops.ts';
import { FLOAT_BITS, STREAMS } from '../ops/philox.ts';
import { adopt, backend, DType, idOf, tf, type OpAttribute, type TensorMetadata } from './addon.ts';

/** Runs any TensorFlow op, which infers the types of its inputs. */
const execute = (
  op: string,
  inputs: number[],
  attributes: OpAttribute[] = [],
  outputs = 1,
): TensorMetadata[] => backend.binding.executeOp(op, attributes, inputs, outputs);

const typed = (name: string, value: number): OpAttribute[] => [
  { name, type: backend.binding.TF_ATTR_TYPE, value },
];

const float = (name: string, value: number): OpAttribute => ({
  name,
  type: backend.binding.TF_ATTR_FLOAT,
  value,
});

export const nativeOp = (op: string, ...inputs: Tensor[]): Tensor =>
  adopt(execute(op, inputs.map(idOf))[0]!);

export const broadcastTo = (x: Tensor, shape: number[]): Tensor =>
  nativeOp('BroadcastTo', x, tf.tensor1d(shape, 'int32'));

export const leakyReluGrad = (dy: Tensor, x: Tensor, slope: number): Tensor =>
  adopt(execute('LeakyReluGrad', [dy, x].map(idOf), [float('alpha', slope)])[0]!);

/** TensorFlow fuses this op, unlike `Add`, with the product before it and the activation after it. */
export const biasAdd: Ops['biasAdd'] = (input, bias) =>
  tf.customGrad((x, b) => ({
    value: nativeOp('BiasAdd', x as Tensor, b as Tensor),
    gradFunc: (dy: Tensor) => [tf.clone(dy), nativeOp('BiasAddGrad', dy)],
  }))(input, bias);

/** Unlike `tf.gather` it leaves the indices unread, so it can be traced. */
export const gatherRows = (table: Tensor, rows: Tensor): Tensor =>
  tf.tidy(() => nativeOp('GatherV2', table, rows, tf.scalar(0, 'int32')));

/** Named, because XLA's default generator differs from the eager kernel's. */
const PHILOX = 1;

export const randomUniform: Ops['randomUniform'] = (shape, key, stream) =>
  tf.tidy(() => draw(tf.tensor1d(shape, 'int32'), key, stream));

/** The shape is read in the graph, which therefore serves images of any size. */
export const randomRow: Ops['randomRow'] = (x, key, stream) =>
  tf.tidy(() => {
    const most = tf.tensor1d(
      x.shape.map((_, axis) => (axis === 0 ? 1 : 2 ** 31 - 1)),
      'int32',
    );
    return draw(tf.minimum(nativeOp('Shape', x), most), key, stream);
  });

function draw(shape: Tensor, key: Tensor, stream: number): Tensor {
  const [seed, step] = tf.split(key, 2) as [Tensor, Tensor];
  // Philox counts up from the low word, so the high one keeps steps and streams apart.
  const high = tf.add(tf.mul(step, tf.scalar(STREAMS, 'int32')), tf.scalar(stream, 'int32'));
  const counter = tf.concat([tf.zeros([1], 'int32'), high]);
  // tfjs has no 64-bit type, so these two stay bare handles.
  const wide = [seed, counter].map(
    (t) => execute('Cast', [idOf(t)], typed('DstT', DType.uint64))[0]!.id,
  );
  const inputs = [idOf(shape), ...wide, idOf(tf.scalar(PHILOX, 'int32'))];
  const bits = adopt(
    execute('StatelessRandomUniformFullIntV2', inputs, typed('dtype', DType.int32))[0]!,
  );
  for (const id of wide) backend.binding.deleteTensor(id);
  // XLA and the eager kernel agree on the bits, but not on which of them make a float.
  const kept = nativeOp('BitwiseAnd', bits, tf.scalar(2 ** FLOAT_BITS - 1, 'int32'));
  return tf.mul(tf.cast(kept, 'float32'), 2 ** -FLOAT_BITS);
}

export const trainingBatchNorm: Ops['trainingBatchNorm'] = (
  input,
  { scale, offset, mean, variance },
  epsilon,
  update,
) => {
  const normalise = tf.customGrad((x, gamma, beta, save) => {
    const inputs = [x, gamma, beta, mean, variance] as Tensor[];
    const attributes = [float('epsilon', epsilon), float('exponential_avg_factor', MOMENTUM)];
    const [value, nextMean, nextVariance, ...reserved] = execute(
      'FusedBatchNormV3',
      inputs.map(idOf),
      attributes,
      6,
    ).map(adopt);
    update('mean', nextMean!);
    update('variance', nextVariance!);
    (save as GradSaveFunc)([...inputs.slice(0, 2), ...reserved]);
    return {
      value: value!,
      gradFunc: (dy: Tensor, saved: Tensor[]) =>
        execute('FusedBatchNormGradV3', [dy, ...saved].map(idOf), attributes.slice(0, 1), 5)
          .map(adopt)
          .slice(0, 3),
    };
  });
  if (input.rank === 4) return normalise(input, scale, offset);
  return tf.reshape(
    normalise(tf.reshape(input, [-1, 1, 1, scale.size]), scale, offset),
    input.shape,
  );
};
