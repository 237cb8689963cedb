import { randomUniform, tf, type Tensor } from '@credence/compute';

/** Apart from the streams that layers and methods draw on. */
const STREAM = 250;

/** Moves each image of a batch by up to `reach` pixels along each axis. The edges are mirrored. */
export function jitter(images: Tensor, reach: number, key: Tensor): Tensor {
  return [1, 2].reduce((x, axis) => {
    const most = Math.min(reach, x.shape[axis]!);
    const along = (value: number): number[] => x.shape.map((_, i) => (i === axis ? value : 0));
    const padded = tf.mirrorPad(
      x,
      along(most).map((each): [number, number] => [each, each]),
      'symmetric',
    );
    const offsets = tf.floor(
      tf.mul(randomUniform([x.shape[0], 1, 1, 1], key, STREAM + axis), 2 * most + 1),
    );
    // A graph cannot slice each row at its own offset, so every offset is sliced and one is kept.
    return tf.addN(
      Array.from({ length: 2 * most + 1 }, (_, offset) =>
        tf.mul(
          tf.slice(padded, along(offset), x.shape),
          tf.cast(tf.equal(offsets, offset), 'float32'),
        ),
      ),
    );
  }, images);
}
