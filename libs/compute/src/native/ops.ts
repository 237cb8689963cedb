import type { Tensor } from '@tensorflow/tfjs';

import { adopt, backend, DType, idOf, tf, type TensorMetadata } from './addon.ts';

/** Runs any TensorFlow op with one output. TensorFlow infers the types of its inputs. */
function execute(op: string, inputs: number[], types: Record<string, number> = {}): TensorMetadata {
  const attributes = Object.entries(types).map(([name, value]) => ({
    name,
    type: backend.binding.TF_ATTR_TYPE,
    value,
  }));
  return backend.binding.executeOp(op, attributes, inputs, 1)[0]!;
}

export const nativeOp = (op: string, ...inputs: Tensor[]): Tensor =>
  adopt(execute(op, inputs.map(idOf)));

/** Rows of `table`. Unlike `tf.gather` it leaves the indices unread, so it can be traced. No gradient. */
export const gatherRows = (table: Tensor, rows: Tensor): Tensor =>
  tf.tidy(() => nativeOp('GatherV2', table, rows, tf.scalar(0, 'int32')));

/** Named, because XLA's default generator differs from the eager kernel's. */
const PHILOX = 1;

/**
 * Uniform values in [0, 1) that depend only on the arguments.
 * @param key int32 [2]: the seed and the step.
 * @param stream Tells apart several draws within one step.
 */
export function randomUniform(shape: number[], key: Tensor, stream: number): Tensor {
  return tf.tidy(() => {
    const [seed, step] = tf.split(key, 2) as [Tensor, Tensor];
    // Philox counts up from the low word, so the high one keeps steps and streams apart.
    const high = tf.add(tf.mul(step, tf.scalar(256, 'int32')), tf.scalar(stream, 'int32'));
    const counter = tf.concat([tf.zeros([1], 'int32'), high]);
    // tfjs has no 64-bit type, so these two stay bare handles.
    const wide = [seed, counter].map((t) => execute('Cast', [idOf(t)], { DstT: DType.uint64 }).id);
    const inputs = [idOf(tf.tensor1d(shape, 'int32')), ...wide, idOf(tf.scalar(PHILOX, 'int32'))];
    const bits = adopt(execute('StatelessRandomUniformFullIntV2', inputs, { dtype: DType.int32 }));
    for (const id of wide) backend.binding.deleteTensor(id);
    // XLA and the eager kernel agree on the bits, but not on which of them make a float.
    const kept = nativeOp('BitwiseAnd', bits, tf.scalar(2 ** 24 - 1, 'int32'));
    return tf.mul(tf.cast(kept, 'float32'), 2 ** -24);
  });
}
