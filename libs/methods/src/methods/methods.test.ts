import { eager } from '@credence/compute';
import { traced } from '@credence/compute/native';
import { sliceRows } from '@credence/contracts';
import { describe, expect, test } from 'vitest';

import { CLASSES, fitted, labelled, mean, predictions } from '../../../../test/support/methods.ts';
import { largestGap } from '../../../../test/support/tensors.ts';
import { mistakes } from '../../../metrics/src/predictions.ts';
import { TRAINED_METHODS } from '../catalogue.ts';
import { explain } from '../explanations/explain.ts';
import { withWeights } from '../method.ts';

const KINDS = { tables: [6], images: [3, 4, 3] };
const cases = TRAINED_METHODS.filter(({ tasks }) => tasks.includes('classification')).flatMap(
  ({ name }) => Object.entries(KINDS).map(([kind, shape]) => ({ name, kind, shape })),
);

describe.each(cases)('$name on $kind', ({ name, shape }) => {
  const { inputs, labels } = labelled(1100, shape, 3);

  test('traced and eager training end with the same predictions', () => {
    const some = sliceRows(inputs, 0, 50);
    const [expected, actual] = [{ executor: eager }, {}].map((setup) =>
      predictions(
        fitted(
          name,
          { epochs: 2, batchSize: 16, learningRate: 1e-4 },
          { shape, rows: 40, ...setup },
        ),
        some,
      ),
    );
    expect(largestGap(actual.probabilities, expected.probabilities)).toBeLessThan(1e-3);
  });

  test('it learns, predicts alike traced and eager, whatever the batch, and has gradients to explain by', () => {
    const version = fitted(name, { epochs: 6, jitter: 0 }, { shape });
    const all = predictions(version, inputs);
    expect(mean(mistakes({ ...all, labels }))).toBeLessThan(0.15);

    const last = predictions(version, sliceRows(inputs, 1099, 1100), eager);
    expect(largestGap(last.probabilities, all.probabilities.slice(-CLASSES))).toBeLessThan(1e-4);
    expect(Object.values(last.scores).map(([score]) => score)).toEqual(
      Object.values(all.scores).map((scores) => expect.closeTo(scores.at(-1), 3)),
    );

    const row = sliceRows(inputs, 0, 1);
    const model = withWeights(version.model, {
      referenceRow: { shape: [row.values.length], values: row.values.map(() => 0) },
    });
    expect(
      mean(explain(traced, { ...version, model }, 'integrated_gradients', row).values),
    ).toBeGreaterThan(0);
  });
});
