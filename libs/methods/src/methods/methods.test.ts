import { eager, interpret, tf, traced, train } from '@credence/compute';
import { describe, expect, test } from 'vitest';

import { flatten, largestGap, samples } from '../../../../test/support/tensors.ts';
import { METHODS, methodNamed } from '../catalogue.ts';
import { createPredictor } from '../predictor.ts';

const [features, classes] = [6, 3];
const validation = samples(1500, features, classes, 2);

function fit(method, executor, given = {}) {
  const options = method.options.parse({ epochs: 2, ...given });
  let objective;
  const model = method.fit({
    options,
    features,
    classes,
    train(asked) {
      objective = asked;
      return train(asked, {
        executor,
        training: samples(300, features, classes),
        validation,
        options,
        seed: 1,
      });
    },
  });
  return { model, objective };
}

const tensorOf = ({ values, shape }) => tf.tensor(values, shape);
const numbers = ({ probabilities, scores }) =>
  [probabilities, ...Object.values(scores)].flatMap((values) => [...values]);

describe.each(METHODS)('$name', (method) => {
  const { model, objective } = fit(method, traced);

  test('traced and eager training end with the same weights', () => {
    expect(
      largestGap(flatten(model.weights), flatten(fit(method, eager).model.weights)),
    ).toBeLessThan(1e-3);
  });

  test('traced and eager losses and gradients are equal', () => {
    const names = Object.keys(model.weights);
    const inputs = [validation.inputs, validation.targets, ...Object.values(model.weights)].map(
      tensorOf,
    );
    const fn = ([x, y, ...weights]) => {
      const { value, grads } = tf.valueAndGrads((...tensors) =>
        tf.mean(
          objective.loss(
            interpret(
              model.network,
              Object.fromEntries(names.map((name, i) => [name, tensors[i]])),
            ),
            x,
            y,
          ),
        ),
      )(weights);
      return [value, ...grads];
    };
    const [expected, actual] = [eager, traced].map((executor) => {
      using compiled = executor.compile(
        fn,
        inputs.map((input) => tf.onesLike(input)),
      );
      return compiled.run(inputs).flatMap((tensor) => [...tensor.dataSync()]);
    });
    expect(largestGap(actual, expected)).toBeLessThan(1e-5);
  });

  test('traced and eager predictions are equal, have the declared scores, and do not depend on the batch', () => {
    using slow = createPredictor(eager, method, model, features);
    using fast = createPredictor(traced, method, model, features);
    const all = fast.predict(validation.inputs);
    expect(largestGap(numbers(all), numbers(slow.predict(validation.inputs)))).toBeLessThan(1e-4);
    expect(Object.keys(all.scores)).toEqual(Object.keys(method.scores));
    const last = fast.predict({
      shape: [1, features],
      values: validation.inputs.values.slice(-features),
    });
    expect(largestGap(last.probabilities, all.probabilities.slice(-classes))).toBeLessThan(1e-6);
  });
});

test("ReconstructionNet's equations, worked by hand", () => {
  const method = methodNamed('reconstruction-net');
  // x = (1, 2). Class 0 rebuilds (0, 2), so e = (1, 0); class 1 rebuilds (1, 4), so e = (0, 4).
  // With ω₀ = (3, 1) and ω₁ = (1, ½), ε = (3, 2): class 1 wins despite its larger error.
  const layers = {
    reconstruction: tf.tensor([
      [[0], [2]],
      [[1], [4]],
    ]),
    logOmega: tf.log(
      tf.tensor([
        [[3], [1]],
        [[1], [0.5]],
      ]),
    ),
  };
  const forward = () => (name) => layers[name];
  const x = tf.tensor([[1, 2]]);
  const p = 1 / (1 + Math.E);

  const { logits, scores } = method.predict(forward, x);
  expect(largestGap(logits.dataSync(), [-3, -2])).toBeLessThan(1e-6);
  expect(scores.aleatoric.dataSync()[0]).toBeCloseTo(
    -p * Math.log(p) - (1 - p) * Math.log(1 - p),
    6,
  );
  expect(scores.distributional.dataSync()[0]).toBe(4);

  const { loss } = method.fit({
    options: method.options.parse({ beta: 2 }),
    features: 2,
    classes: 2,
    train: (objective) => objective,
  });
  expect(loss(forward, x, tf.tensor([[1, 0]])).dataSync()[0]).toBeCloseTo(-Math.log(p) + 2 * 1, 5);
});

test("softmax's error score still ranks rows whose top probability rounds to 1", () => {
  const { scores } = methodNamed('softmax').predict(
    () => () =>
      tf.tensor([
        [0, 30],
        [40, 0],
      ]),
    tf.zeros([2, 1]),
  );
  expect([...scores.one_minus_max_p.dataSync()].map(Math.log)).toEqual([
    expect.closeTo(-30, 4),
    expect.closeTo(-40, 4),
  ]);
});
