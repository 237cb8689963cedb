import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { softwareDriver } from '../../../../infra/gpu-check/vulkan.ts';
import { flatten, largestGap, samples } from '../../../../test/support/tensors.ts';
import { eager, OutOfMemory, scope, Sketch, tf, train, trainingOptions } from '../index.ts';
import { ops } from '../ops/ops.ts';
import { uniformFromPhilox } from '../ops/philox.ts';
import { useWebGpu } from './index.ts';

Object.assign(process.env, await softwareDriver());
const { executor, isGpu } = await useWebGpu();

/** The same work in plain JavaScript. */
async function onHost(work) {
  await tf.setBackend('cpu');
  const values = tf.tidy(() => work().dataSync());
  await tf.setBackend('webgpu');
  return values;
}
const noise = (shape, seed) => tf.randomNormal(shape, 0, 1, 'float32', seed);
const upTo = (max) => fc.integer({ min: 1, max });

test('a software driver is no GPU', () => expect(isGpu).toBe(false));

test('the generator draws exactly what the host does', async () => {
  await fc.assert(
    fc.property(
      upTo(200),
      fc.integer(),
      fc.nat(2 ** 24),
      fc.nat(255),
      (size, seed, step, stream) => {
        const key = tf.tensor([seed, step], [2], 'int32');
        const expected = uniformFromPhilox([size], key, stream).arraySync();
        expect(ops.randomUniform([size], key, stream).arraySync()).toEqual(expected);
      },
    ),
  );
});

test("a filter's gradient is the host's", async () => {
  const sizes = fc.tuple(
    upTo(9),
    upTo(6),
    upTo(6),
    upTo(3),
    upTo(2),
    fc.constantFrom('same', 'valid'),
  );
  await fc.assert(
    fc.asyncProperty(sizes, async ([batch, inputs, units, size, stride, pad]) => {
      const work = () =>
        tf.grad((filter) =>
          tf.square(tf.conv2d(noise([batch, 7, 5, inputs], 1), filter, stride, pad)),
        )(noise([size, size, inputs, units], 2));
      expect(largestGap(work().dataSync(), await onHost(work))).toBeLessThan(0.01);
    }),
    { numRuns: 15 },
  );
});

test.each([
  ['a long sum', () => tf.sum(noise([30_000, 3], 1), 0)],
  ['a sum over pixels', () => tf.sum(noise([2, 20, 21, 3], 1), [1, 2], true)],
  ['a sum of many tensors', () => tf.addN(Array.from({ length: 40 }, (_, i) => noise([5], i + 1)))],
])("%s is the host's", async (_, work) => {
  expect(largestGap(work().dataSync(), await onHost(work))).toBeLessThan(1e-3);
});

test('a recording gives each call its own results, whatever has run in between', () => {
  using _tensors = scope();
  const shared = tf.tensor([1, 2, 3]);
  using compiled = executor.compile(
    ([x]) => [tf.mul(tf.add(tf.exp(x), shared), 2)],
    [tf.zeros([3])],
  );
  const [first] = compiled.run([tf.tensor([0, 0, 0])]);
  tf.tidy(() => tf.exp(tf.mul(tf.ones([3]), tf.range(0, 3))).dataSync());
  const [second] = compiled.run([tf.tensor([-100, -100, -100])]);
  expect([first.arraySync(), second.arraySync()]).toEqual([
    [4, 6, 8],
    [2, 4, 6],
  ]);
});

test('a function that reads a value is refused, since a recording would freeze it', () => {
  const reads = ([x]) => [tf.mul(x, tf.exp(x).dataSync()[0])];
  expect(() => executor.compile(reads, [tf.zeros([3])])).toThrow('Cannot read a recorded value');
});

test('a tensor that is too large is an error and not zeros, and work goes on after it', () => {
  const large = ([x]) => [tf.sum(tf.add(tf.reshape(x, [-1, 1]), x))];
  expect(() => executor.compile(large, [tf.zeros([2 ** 15 + 2 ** 10])])).toThrow(OutOfMemory);
  expect(tf.sum(tf.ones([10])).arraySync()).toBe(10);
});

test('recorded training, on streamed rows, follows eager training, and leaves no tensor behind', () => {
  const { network } = Sketch.input([4])
    .dropout(0.1)
    .dense(8)
    .batchNorm()
    .relu()
    .dense(2)
    .named('y');
  const loss = (output, _, y) => tf.sum(tf.square(tf.sub(output('y'), y)), 1);
  const fit = (on) => {
    const history = [];
    const options = trainingOptions.parse({ epochs: 2, batchSize: 16, learningRate: 1e-3 });
    const setup = {
      training: {
        ...samples(35, 4, 2),
        parts: [1, 3].map((seed) => () => samples(35, 4, 2, seed)),
      },
      validation: samples(20, 4, 2, 2),
      options,
      seed: 1,
    };
    const { weights } = train(
      { network, loss },
      {
        ...setup,
        executor: on,
        onEpoch: (epoch) => history.push(epoch.loss, epoch.validationLoss),
      },
    );
    return [...history, ...flatten(weights)];
  };
  const before = tf.memory().numTensors;
  expect(largestGap(fit(executor), fit(eager))).toBeLessThan(1e-5);
  expect(tf.memory().numTensors).toBe(before);
});
