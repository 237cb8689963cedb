import type { Thresholds, Verdict } from '@credence/contracts';

import { threshold, tooFewRows, type Operation } from './calibration.ts';
import type { MetricName } from './definitions.ts';
import { average, proportion, unmeasured, type Measure } from './measures.ts';
import type { Scores } from './predictions.ts';

/** A new familiar row passes each of these with a probability of at most the false-alarm rate. */
export function thresholdsOf({
  calibration,
  operatingPoint,
  errorScore,
  oodScore,
}: Operation): Thresholds | null {
  const [unfamiliar, ambiguous] = [oodScore, errorScore].map((score) =>
    threshold(calibration.scores[score]!, operatingPoint.falseAlarmRate),
  );
  if (unfamiliar === undefined || ambiguous === undefined) return null;
  return { unfamiliar, ambiguous: operatingPoint.abstentionThreshold ?? ambiguous };
}

/** A threshold is some row's own score, whose last digits change with the size of its batch. */
const pastRounding = (limit: number): number => limit + 1e-4 * Math.abs(limit);

/** Equations 13 and 14 of the ReconstructionNet paper. Null with too few calibration rows. */
export function verdictsOf(scores: Scores, operation: Operation): Verdict[] | null {
  const limits = thresholdsOf(operation);
  if (!limits) return null;
  const [errors, ood] = [scores[operation.errorScore]!, scores[operation.oodScore]!];
  const [unfamiliar, ambiguous] = [pastRounding(limits.unfamiliar), pastRounding(limits.ambiguous)];
  const verdicts: Verdict[] = [];
  for (let row = 0; row < ood.length; row++) {
    if (ood[row]! > unfamiliar) verdicts.push('unfamiliar');
    else verdicts.push(errors[row]! > ambiguous ? 'ambiguous' : 'accept');
  }
  return verdicts;
}

export const whyNoVerdicts = ({ calibration, operatingPoint, oodScore }: Operation): string =>
  tooFewRows(calibration.scores[oodScore]!, operatingPoint.falseAlarmRate);

/** Each row's verdict, or why there are none. */
export type Verdicts = Verdict[] | string;

const shareOf = (name: MetricName, wanted: Verdict, verdicts: Verdicts): Measure =>
  typeof verdicts === 'string'
    ? unmeasured([name], verdicts)
    : proportion(name, verdicts.length, (row) => verdicts[row] === wanted);

function acceptedError(verdicts: Verdicts, errors: Uint8Array | Float64Array): Measure {
  const name = 'accepted_error';
  if (typeof verdicts === 'string') return unmeasured([name], verdicts);
  const isAccepted = (row: number): boolean => verdicts[row] === 'accept';
  const measure =
    errors instanceof Uint8Array
      ? proportion(name, errors.length, (row) => errors[row] === 1, isAccepted)
      : average(
          name,
          errors.map((error, row) => (isAccepted(row) ? error : NaN)),
          'accepted rows',
        );
  return { ...measure, undefinedBecause: 'No row is accepted.' };
}

/**
 * What the verdicts do to familiar rows.
 * @param errors Mistakes as bytes, or absolute errors.
 */
export const verdictMeasures = (
  verdicts: Verdicts,
  errors: Uint8Array | Float64Array,
  oodScore: string,
): Measure[] => [
  { ...shareOf('false_alarm_rate', 'unfamiliar', verdicts), score: oodScore },
  shareOf('ambiguous_rate', 'ambiguous', verdicts),
  acceptedError(verdicts, errors),
];

/** The share of an OOD set that is found unfamiliar. */
export const caughtMeasure = (verdicts: Verdicts, oodScore: string): Measure => ({
  ...shareOf('ood_caught', 'unfamiliar', verdicts),
  score: oodScore,
});
