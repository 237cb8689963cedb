import type { Estimate, Thresholds, Verdict } from '@credence/contracts';

import { threshold, tooFewRows, type Operation } from './calibration.ts';
import { meanOf, noValue, wilson, type Result } from './intervals.ts';
import type { Scores } from './predictions.ts';
import { sum } from './summaries.ts';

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
  return unfamiliar === undefined || ambiguous === undefined ? null : { unfamiliar, ambiguous };
}

/** Equations 13 and 14 of the ReconstructionNet paper. Null with too few calibration rows. */
export function verdictsOf(scores: Scores, operation: Operation): Verdict[] | null {
  const limits = thresholdsOf(operation);
  const errors = scores[operation.errorScore]!;
  return (
    limits &&
    Array.from(scores[operation.oodScore]!, (ood, row) => {
      if (ood > limits.unfamiliar) return 'unfamiliar';
      return errors[row]! > limits.ambiguous ? 'ambiguous' : 'accept';
    })
  );
}

const noVerdicts = ({ calibration, operatingPoint, oodScore }: Operation): Estimate =>
  tooFewRows(calibration.scores[oodScore]!, operatingPoint.falseAlarmRate);

const shareOf = (wanted: Verdict, verdicts: Verdict[] | null, operation: Operation): Estimate =>
  verdicts
    ? wilson(verdicts.filter((each) => each === wanted).length, verdicts.length)
    : noVerdicts(operation);

const meanError = (errors: Uint8Array | Float64Array): Estimate =>
  errors instanceof Uint8Array
    ? wilson(sum(errors), errors.length)
    : meanOf('accepted_error', errors, 'accepted rows');

/**
 * What the verdicts do to familiar rows.
 * @param errors Mistakes as bytes, or absolute errors.
 */
export function verdictResults(
  scores: Scores,
  errors: Uint8Array | Float64Array,
  operation: Operation,
): Result[] {
  const verdicts = verdictsOf(scores, operation);
  const accepted = errors.filter((_, row) => verdicts?.[row] === 'accept');
  const none = verdicts ? noValue('No row is accepted.') : noVerdicts(operation);
  return [
    {
      name: 'false_alarm_rate',
      score: operation.oodScore,
      ...shareOf('unfamiliar', verdicts, operation),
    },
    { name: 'ambiguous_rate', score: null, ...shareOf('ambiguous', verdicts, operation) },
    {
      name: 'accepted_error',
      score: null,
      ...(accepted.length > 0 ? meanError(accepted) : none),
    },
  ];
}

/** The share of an OOD set that is found unfamiliar. */
export const caughtResult = (scores: Scores, operation: Operation): Result => ({
  name: 'ood_caught',
  score: operation.oodScore,
  ...shareOf('unfamiliar', verdictsOf(scores, operation), operation),
});
