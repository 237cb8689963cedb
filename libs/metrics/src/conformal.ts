import { threshold, tooFewRows, type Operation } from './calibration.ts';
import type { MetricName } from './definitions.ts';
import { wilson, type Measure, type Result } from './intervals.ts';
import { adaptiveScores, leastAmbiguousScores } from './nonconformity.ts';
import { ofTrueClass, type LabelledPredictions } from './predictions.ts';
import { mean } from './summaries.ts';

interface Measured {
  results: Result[];
  measures: Measure[];
}

/** The classes in one row's LAC set, or null with too few calibration rows. */
export function conformalSet(
  probabilities: Float64Array,
  { calibration, operatingPoint }: Operation,
): number[] | null {
  const limit = threshold(calibration.nonconformity, operatingPoint.alpha);
  if (limit === undefined) return null;
  const scores = leastAmbiguousScores({ probabilities });
  return [...scores.keys()].filter((c) => scores[c]! <= limit);
}

/** The coverage and size of both kinds of conformal set. */
export function conformalSets(
  predictions: LabelledPredictions,
  { calibration, operatingPoint: { alpha } }: Operation,
): Measured[] {
  const measure = (
    names: [MetricName, MetricName],
    sorted: Float64Array,
    scores: Float64Array,
  ): Measured => {
    const limit = threshold(sorted, alpha);
    if (limit === undefined)
      return {
        results: names.map((name) => ({ name, score: null, ...tooFewRows(sorted, alpha) })),
        measures: [],
      };
    const covered = ofTrueClass(scores, predictions).filter((value) => value <= limit).length;
    const sizes = new Float64Array(predictions.labels.length);
    for (let i = 0; i < scores.length; i++)
      if (scores[i]! <= limit) sizes[Math.floor(i / predictions.classes)]!++;
    const usual = sizes.toSorted()[sizes.length >>> 1];
    const unusual = sizes.filter((size) => size !== usual).length;
    return {
      results: [{ name: names[0], score: null, ...wilson(covered, sizes.length) }],
      measures: [
        {
          names: [names[1]],
          compute: (counts) => [mean(sizes, counts)],
          rarer: { rows: unusual, what: 'sets of other than the median size' },
        },
      ],
    };
  };
  return [
    measure(['coverage', 'set_size'], calibration.nonconformity, leastAmbiguousScores(predictions)),
    // Another seed than calibration's, so that the two sets of draws are independent.
    measure(['aps_coverage', 'aps_set_size'], calibration.adaptive, adaptiveScores(predictions, 2)),
  ];
}
