import { seededRandom } from '@credence/contracts';

import { measurePart } from '../../libs/metrics/src/analysis/breakdown.ts';
import type { Outcomes } from '../../libs/metrics/src/analysis/outcomes.ts';
import {
  differenceOf,
  drawFamiliar,
  judgeDifferences,
  METRICS,
} from '../../libs/metrics/src/index.ts';
import { classify } from './predictions.ts';

export const SIMULATED = ['accuracy', 'auc', 'brier', 'aurc'];

function labelsOf(rows: number, seed: number): Int32Array {
  const random = seededRandom(seed);
  return Int32Array.from({ length: rows }, () => random.below(2));
}

export function outcomesOf(labels: Int32Array, ps: number[], groups?: Float64Array): Outcomes {
  return {
    task: 'classification',
    classes: 2,
    labels,
    probabilities: Float64Array.from(ps.flatMap((p) => [1 - p, p])),
    scores: { doubt: Float64Array.from(ps, (p) => Math.min(p, 1 - p)) },
    errorScore: 'doubt',
    oodScore: 'doubt',
    verdicts: null,
    conformal: {},
    groups,
  };
}

const sample = (rows: number, seed: number, model = 0): Outcomes => {
  const labels = labelsOf(rows, 3 * seed);
  return outcomesOf(labels, classify(labels, { seed: 3 * seed + 1 + model }));
};

/** For each of those metrics, the share of samples whose interval holds its value on very many rows. */
export function coverage(samples: number, rows: number, truthRows: number): number[] {
  // With one group there is no resampling, which those rows have no need of.
  const truth = measurePart(
    { ...sample(truthRows, -1), groups: new Float64Array(truthRows) },
    SIMULATED,
  );
  const measured = Array.from({ length: samples }, (_, seed) =>
    measurePart(sample(rows, seed), SIMULATED),
  );
  return truth.map(
    ({ value }, i) =>
      measured.filter((each) => each[i]!.low! <= value! && value! <= each[i]!.high!).length /
      samples,
  );
}

/** How often two equally good models differ at 5%: on each of those metrics alone, and by any verdict. */
export function falseDifferences(samples: number, rows: number): { alone: number[]; any: number } {
  const judged = Array.from({ length: samples }, (_, seed) => {
    const [a, b] = [0, 1].map((model) => drawFamiliar(sample(rows, seed, model)));
    const verdicts = judgeDifferences(
      a!.map((drawn, i) => differenceOf(drawn, b![i]!)),
      a!.map(({ name }) => METRICS[name].better),
    );
    return new Map(verdicts.map((each, i) => [a![i]!.name as string, each]));
  });
  const share = (test: (all: (typeof judged)[number]) => boolean): number =>
    judged.filter(test).length / samples;
  return {
    alone: SIMULATED.map((name) => share((all) => all.get(name)!.p! < 0.05)),
    any: share((all) =>
      all.values().some(({ verdict }) => verdict === 'BETTER' || verdict === 'WORSE'),
    ),
  };
}
