import { threshold, tooFewRows, type Operation } from './calibration.ts';
import type { MetricName } from './definitions.ts';
import { proportion, unmeasured, type Measure } from './measures.ts';
import { adaptiveScores, leastAmbiguousScores } from './nonconformity.ts';
import { ofTrueClass, type LabelledPredictions } from './predictions.ts';
import { sumOver } from './summaries.ts';

/** 1 for each class in a row's LAC set: [rows, classes]. Null with too few calibration rows. */
export function conformalMembers(
  probabilities: Float64Array,
  { calibration, operatingPoint }: Operation,
): Float64Array | null {
  const limit = threshold(calibration.nonconformity, operatingPoint.alpha);
  if (limit === undefined) return null;
  const members = leastAmbiguousScores({ probabilities });
  for (let i = 0; i < members.length; i++) members[i] = members[i]! <= limit ? 1 : 0;
  return members;
}

/** Columns of stored predictions. One that needs more calibration rows is absent. */
export type NumberColumns = Partial<Record<string, Float64Array>>;

const KINDS = [
  { prefix: '', calibrated: 'nonconformity', scoresOf: leastAmbiguousScores },
  // Another seed than calibration's, so that the two sets of draws are independent.
  {
    prefix: 'aps_',
    calibrated: 'adaptive',
    scoresOf: (predictions: LabelledPredictions) => adaptiveScores(predictions, 2),
  },
] as const;

/** For both kinds of conformal set: whether each row's holds its label, and its size. */
export function conformalColumns(
  predictions: LabelledPredictions,
  { calibration, operatingPoint }: Operation,
): NumberColumns {
  const columns: NumberColumns = {};
  for (const { prefix, calibrated, scoresOf } of KINDS) {
    const limit = threshold(calibration[calibrated], operatingPoint.alpha);
    if (limit === undefined) continue;
    const within = scoresOf(predictions).map((score) => Number(score <= limit));
    const sizes = new Float64Array(predictions.labels.length);
    for (let i = 0; i < within.length; i++)
      sizes[Math.floor(i / predictions.classes)]! += within[i]!;
    columns[`${prefix}covered`] = ofTrueClass(within, predictions);
    columns[`${prefix}set_size`] = sizes;
  }
  return columns;
}

/** @param operation Gives the reason for a kind that has no columns. Without one, that kind is left out. */
export const conformalMeasures = (columns: NumberColumns, operation?: Operation): Measure[] =>
  KINDS.flatMap(({ prefix, calibrated }): Measure[] => {
    const names: [MetricName, MetricName] = [`${prefix}coverage`, `${prefix}set_size`];
    const [covered, sizes] = [columns[`${prefix}covered`], columns[names[1]]];
    if (!covered || !sizes) {
      if (!operation) return [];
      const { calibration, operatingPoint } = operation;
      return [unmeasured(names, tooFewRows(calibration[calibrated], operatingPoint.alpha))];
    }
    const usual = sizes.toSorted()[sizes.length >>> 1]!;
    const excess = sizes.map((size) => size - usual);
    const unusual = Int32Array.from(sizes.keys()).filter((row) => excess[row] !== 0);
    return [
      proportion(names[0], covered.length, (row) => covered[row] === 1),
      {
        names: [names[1]],
        compute: (counts) => [usual + sumOver(unusual, excess, counts) / counts.total],
        rarer: { rows: unusual.length, what: 'sets of other than the median size' },
      },
    ];
  });
