import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { tf } from '../tf.ts';

test("a deep filter's gradient is the one that TensorFlow's own kernel gives", async () => {
  const pairOf = (min, max) => fc.tuple(fc.integer({ min, max }), fc.integer({ min, max }));
  await fc.assert(
    fc.property(
      pairOf(4, 9),
      pairOf(1, 4),
      pairOf(1, 3),
      fc.constantFrom('same', 'valid'),
      (sides, taps, strides, pad) => {
        tf.tidy(() => {
          const whole = (shape, seed) => tf.round(tf.randomUniform(shape, -4, 4, 'float32', seed));
          const [x, filter] = [whole([2, ...sides, 64], 1), whole([...taps, 64, 3], 2)];
          const dy = whole(tf.conv2d(x, filter, strides, pad).shape, 3);
          const own = tf
            .engine()
            .runKernel(
              'Conv2DBackpropFilter',
              { x, dy },
              { strides, pad, dataFormat: 'NHWC', filterShape: filter.shape },
            );
          const ours = tf.grad((w) => tf.conv2d(x, w, strides, pad))(filter, dy);
          expect(tf.max(tf.abs(tf.sub(ours, own))).arraySync()).toBe(0);
        });
      },
    ),
    { numRuns: 40 },
  );
});
