import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { largestGap } from '../../../../test/support/tensors.ts';
import { tf } from '../index.ts';
import * as native from '../native/ops.ts';
import { trainingBatchNorm } from './batch-norm.ts';
import { uniformFromPhilox } from './philox.ts';

test('the portable generator draws exactly what the native one does', async () => {
  const shapes = fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(shapes, fc.integer(), fc.nat(2 ** 24), fc.nat(255), (shape, seed, step, stream) => {
      const key = tf.tensor([seed, step], [2], 'int32');
      expect(uniformFromPhilox(shape, key, stream).arraySync()).toEqual(
        native.randomUniform(shape, key, stream).arraySync(),
      );
    }),
  );
});

test.each([[[5, 3]], [[1, 3]], [[2, 4, 5, 3]]])(
  'portable batch norm has the native gradients and statistics on %j',
  (shape) => {
    const [x, dy] = [1, 2].map((seed) => tf.randomNormal(shape, 1, 2, 'float32', seed));
    const [scale, offset, mean, variance] = [3, 4, 5, 6].map((seed) =>
      tf.randomUniform([3], 0.5, 2, 'float32', seed),
    );
    const results = (normalise) => {
      const statistics = [];
      const { value, grads } = tf.valueAndGrads((input, gamma, beta) =>
        normalise(input, { scale: gamma, offset: beta, mean, variance }, 1e-2, (_, next) =>
          statistics.push(...next.dataSync()),
        ),
      )([x, scale, offset], dy);
      return [...statistics, ...[value, ...grads].flatMap((tensor) => [...tensor.dataSync()])];
    };
    expect(largestGap(results(trainingBatchNorm), results(native.trainingBatchNorm))).toBeLessThan(
      1e-4,
    );
  },
);
