import type { Estimate, Metric } from '@credence/contracts';

import { estimate } from '../intervals.ts';
import { proportion, type Measure } from '../measures.ts';
import { rowsIn } from '../ood.ts';
import { predictedClass, type LabelledPredictions } from '../predictions.ts';
import { inDisplayOrder } from '../report.ts';
import { resamplesFor } from '../resampling.ts';
import { measuresOf, type Outcomes } from './outcomes.ts';

/** Some metrics of part of an evaluation's rows, with their intervals. */
export function measurePart(part: Outcomes, names: string[]): Metric[] {
  const rows = rowsIn(part.scores);
  const measures = measuresOf(part).filter((each) => each.names.some((n) => names.includes(n)));
  const results = estimate(measures, [{ rows, groups: part.groups }], resamplesFor(50 * rows));
  return inDisplayOrder(results, null).filter(({ name }) => names.includes(name));
}

/** The share of hits among some of a set's rows, with its interval. */
export function shareOf(
  { rows, groups }: { rows: number; groups?: Float64Array | undefined },
  isHit: (row: number) => boolean,
  among?: { test: (row: number) => boolean; otherwise: string },
): Estimate {
  const measure: Measure = {
    ...proportion('accuracy', rows, isHit, among?.test),
    undefinedBecause: among?.otherwise,
  };
  const { value, low, high, reason } = estimate([measure], [{ rows, groups }], 200)[0]!;
  return { value, low, high, reason };
}

export interface ClassResult {
  rows: number;
  recall: Estimate;
  precision: Estimate;
  /** The class that its rows are most often mistaken for. */
  mistakenFor: number | null;
}

export function classResults(predictions: LabelledPredictions): ClassResult[] {
  const { classes, labels, groups } = predictions;
  const predicted = labels.map((_, row) => predictedClass(predictions, row));
  const sample = { rows: labels.length, groups };
  return Array.from({ length: classes }, (_, c) => {
    const isLabel = (row: number): boolean => labels[row] === c;
    const isPredicted = (row: number): boolean => predicted[row] === c;
    const taken = new Int32Array(classes);
    for (let row = 0; row < labels.length; row++) if (isLabel(row)) taken[predicted[row]!]!++;
    const rows = taken.reduce((a, b) => a + b);
    taken[c] = 0;
    const most = Math.max(...taken);
    return {
      rows,
      recall: shareOf(sample, isPredicted, { test: isLabel, otherwise: 'No row has this class.' }),
      precision: shareOf(sample, isLabel, {
        test: isPredicted,
        otherwise: 'It is never predicted.',
      }),
      mistakenFor: most > 0 ? taken.indexOf(most) : null,
    };
  });
}
