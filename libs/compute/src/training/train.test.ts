import { describe, expect, test, vi } from 'vitest';

import { flatten, largestGap, samples } from '../../../../test/support/tensors.ts';
import { compileInference, eager, Sketch, tf, train, trainingOptions } from '../index.ts';
import { backend } from '../native/addon.ts';
import { traced } from '../native/index.ts';
import { adamState, adamStepSize, adamUpdate } from './adam.ts';
import { rateFactor } from './schedule.ts';

const objective = {
  network: Sketch.input([4]).dropout(0.1).dense(32).relu().dense(2).named('y').network,
  loss: (output, _, y) => tf.sum(tf.square(tf.sub(output('y'), y)), 1),
};

function run(options, setup = {}, goal = objective) {
  const history = [];
  const model = train(goal, {
    executor: traced,
    // 101 rows leave the last batch part empty.
    training: samples(101, 4, 2),
    validation: samples(50, 4, 2, 2),
    options: trainingOptions.parse({ epochs: 3, batchSize: 16, ...options }),
    seed: 1,
    onEpoch: (report) => history.push(report),
    ...setup,
  });
  return { model, history, weights: flatten(model.weights) };
}

test('traced training follows eager training, dropout included', () => {
  const [expected, actual] = [run({}, { executor: eager }), run({})];
  const losses = ({ history }) =>
    history.flatMap(({ loss, validationLoss }) => [loss, validationLoss]);
  expect(largestGap(losses(actual), losses(expected))).toBeLessThan(1e-5);
  expect(largestGap(actual.weights, expected.weights)).toBeLessThan(1e-4);
  expect(actual.history[2].loss).toBeLessThan(actual.history[0].loss / 2);
});

test('the graph for a GPU, which XLA does not compile, takes the same steps', () => {
  const { weights } = run({});
  using _cpu = { [Symbol.dispose]: () => (backend.isUsingGpuDevice = false) };
  backend.isUsingGpuDevice = true;
  expect(largestGap(run({}).weights, weights)).toBeLessThan(1e-4);
});

test('one seed gives one result, bit for bit, and another seed another', () => {
  const { weights } = run({});
  expect(run({}).weights).toEqual(weights);
  expect(largestGap(run({}, { seed: 2 }).weights, weights)).toBeGreaterThan(0.1);
});

test('an epoch counts each row once, and the padding not at all', () => {
  const training = samples(101, 4, 2);
  const loss = (output, x) => tf.add(tf.sum(x, 1), tf.mul(0, tf.sum(output('y'), 1)));
  const { history } = run({}, { training }, { ...objective, loss });
  for (const epoch of history)
    expect(epoch.loss).toBeCloseTo(training.inputs.values.reduce((a, b) => a + b) / 101, 5);
});

test.each([traced, eager])(
  'a streamed epoch counts the rows of every part once (%#)',
  (executor) => {
    const parts = [1, 2, 3].map((seed) => samples(37, 4, 2, seed));
    const training = { ...parts[0], parts: parts.map((part) => () => part) };
    const loss = (output, x) => tf.add(tf.sum(x, 1), tf.mul(0, tf.sum(output('y'), 1)));
    const { history } = run({}, { training, executor }, { ...objective, loss });
    const total = parts.flatMap(({ inputs }) => [...inputs.values]).reduce((a, b) => a + b);
    expect(history.map((epoch) => epoch.loss)).toEqual(
      Array(3).fill(expect.closeTo(total / 111, 5)),
    );
  },
);

test('training stops when patience runs out, and keeps the best weights', () => {
  // The opposite targets, so that learning soon makes the validation loss worse.
  const validation = samples(50, 4, 2, 2);
  validation.targets.values = validation.targets.values.map((y) => 1 - y);
  const { model, history } = run({ epochs: 50, patience: 4 }, { validation });
  const best = history.reduce((a, b) => (b.validationLoss < a.validationLoss ? b : a));
  expect(history).toHaveLength(best.epoch + 4);

  using inference = compileInference(eager, model, [[4], [2]], (forward, x, y) => ({
    loss: objective.loss(forward(x), x, y),
  }));
  const { values } = inference.run(model.weights, validation.inputs, validation.targets).loss;
  expect(values.reduce((a, b) => a + b) / 50).toBeCloseTo(best.validationLoss, 5);
  expect(run({ epochs: 20, patience: 0 }, { validation }).history).toHaveLength(20);
});

describe('a convolutional network', () => {
  const images = (rows, seed) => {
    const { inputs, targets } = samples(rows, 32, 2, seed);
    return {
      inputs: { shape: [rows, 4, 4, 2], values: inputs.values.map((value) => 3 * value + 5) },
      targets,
    };
  };
  const setup = { training: images(101, 1), validation: images(50, 2) };
  const { network } = Sketch.input([4, 4, 2])
    .batchNorm()
    .conv(4, 3, 2)
    .relu()
    .flatten()
    .dense(2)
    .named('y');
  const fit = (executor) => run({ epochs: 10 }, { ...setup, executor }, { ...objective, network });

  test('trains alike traced and eager, and leaves no tensor behind', () => {
    const before = tf.memory().numTensors;
    expect(largestGap(fit(traced).weights, fit(eager).weights)).toBeLessThan(1e-3);
    expect(tf.memory().numTensors).toBe(before);
  });

  test('learns from very few rows, which it never normalises one at a time', () => {
    const dense = Sketch.input([4]).dense(8).batchNorm().dense(2).named('y');
    const few = (batchSize) =>
      run(
        { batchSize, epochs: 30 },
        { training: samples(20, 4, 2) },
        { ...objective, network: dense.network },
      );
    expect(few(0).history.at(-1).loss).toBeLessThan(0.25);
    expect(() => few(1)).toThrow('batchSize must be at least 2');
  });

  test("keeps its inputs' mean and variance in its batch norm", () => {
    const { weights } = run({ epochs: 10, learningRate: 1e-3 }, setup, {
      ...objective,
      network,
    }).model;
    const { mean, variance } = tf.moments(
      tf.tensor(setup.training.inputs.values, [101 * 16, 2]),
      0,
    );
    expect(largestGap(weights['batchNorm1.mean'].values, mean.dataSync())).toBeLessThan(0.5);
    expect(largestGap(weights['batchNorm1.variance'].values, variance.dataSync())).toBeLessThan(2);
  });
});

test('training that resumes after any epoch ends with the same weights and history', () => {
  const saved = [];
  const keeping = (found?) => ({
    resume: () => found,
    offer: (take) => found ?? saved.push(structuredClone(take())),
    finish: (last) => found ?? saved.push(last),
  });
  const outcome = ({ weights, history }) => [
    weights,
    history.map(({ seconds: _, ...rest }) => rest),
  ];
  const whole = outcome(run({ epochs: 4 }, { checkpoints: keeping() }));
  expect(saved).toHaveLength(5);
  for (const found of saved)
    expect(outcome(run({ epochs: 4 }, { checkpoints: keeping(found) }))).toEqual(whole);
});

describe('on a device that holds few rows', () => {
  const holding = (most) => ({
    ...traced,
    loop(spec) {
      const loop = traced.loop(spec);
      const overflow = () => {
        throw new Error('OOM when allocating tensor with shape[16,32]');
      };
      return spec.feeds[0].shape[1] > most ? { ...loop, run: overflow } : loop;
    },
  });
  const plain = {
    ...objective,
    network: Sketch.input([4]).dense(32).relu().dense(2).named('y').network,
  };

  test.each([16, 15])(
    'micro-batches take the steps that whole batches of %i would',
    (batchSize) => {
      using warn = vi.spyOn(console, 'warn').mockReturnValue();
      const [whole, cut] = [16, 4].map((most) =>
        run({ batchSize }, { executor: holding(most) }, plain),
      );
      expect(warn).toHaveBeenLastCalledWith(expect.stringContaining('4 parts'));
      expect(largestGap(cut.weights, whole.weights)).toBeLessThan(1e-4);
      expect(cut.history[2].loss).toBeCloseTo(whole.history[2].loss, 5);
    },
  );

  test('one that holds none says so', () => {
    using _warn = vi.spyOn(console, 'warn').mockReturnValue();
    expect(() => run({}, { executor: holding(0) })).toThrow('too little memory');
  });
});

test('the loss is told how much of the training is done', () => {
  const loss = (output, _x, _y, { progress }) =>
    tf.add(progress, tf.mul(0, tf.sum(output('y'), 1)));
  const { history } = run({ epochs: 2, batchSize: 101 }, {}, { ...objective, loss });
  expect(history.map((epoch) => epoch.loss)).toEqual([
    expect.closeTo(0.5, 5),
    expect.closeTo(1, 5),
  ]);
});

test('a loss that is not finite fails the run as diverged', () => {
  expect(() => run({ learningRate: 1e30 })).toThrow(expect.objectContaining({ code: 'DIVERGED' }));
});

test("Adam's steps are those of tfjs's own optimiser", () => {
  const variable = tf.variable(tf.tensor([1, -2]));
  const optimiser = tf.train.adam(0.1, 0.9, 0.999, 1e-8);
  let state = adamState([tf.tensor([1, -2])]);
  for (let step = 1; step <= 20; step++) {
    optimiser.minimize(() => tf.sum(tf.square(variable)));
    state = adamUpdate(state, [tf.mul(2, state[0])], tf.scalar(adamStepSize(0.1, step)));
  }
  expect(largestGap(state[0].dataSync(), variable.dataSync())).toBeLessThan(1e-4);
});

test('the rate rises for a twentieth of the steps, then falls along a cosine', () => {
  expect([1, 5, 53].map((step) => rateFactor(step, 100))).toEqual([0.2, 1, 0.5]);
  expect(rateFactor(100, 100)).toBeCloseTo(0, 3);
});

test.each([
  ['eager', eager],
  ['traced', traced],
])('%s training leaves no tensor or graph behind', (_, executor) => {
  const live = () => [
    tf.memory().numTensors,
    backend.binding.getNumOfTensors(),
    backend.binding.getNumOfSavedModels(),
  ];
  const before = live();
  run({}, { executor });
  expect(live()).toEqual(before);
});
