import { confidenceBin, confidenceOf } from '../classification.ts';
import { riskCoverage } from '../curves.ts';
import { oodTallier } from '../ood.ts';
import { mistakes, type LabelledPredictions } from '../predictions.ts';
import { tallier, type Tally } from '../ranking.ts';
import { rank } from '../sorting.ts';
import { eachOnce, sum } from '../summaries.ts';

/** A point is kept once either rate has moved this far. */
const STEP = 0.01;

/** The ROC and precision-recall curves together, as the threshold falls. */
export interface DetectionCurve {
  falsePositiveRate: number[];
  truePositiveRate: number[];
  precision: number[];
}

/** Undefined if either kind of row is absent. */
function curveOf({ negatives, positives }: Tally): DetectionCurve | undefined {
  const [allNegative, allPositive] = [sum(negatives), sum(positives)];
  if (allNegative === 0 || allPositive === 0) return undefined;
  const curve = { falsePositiveRate: [0], truePositiveRate: [0], precision: [1] };
  for (let group = positives.length - 1, alarms = 0, caught = 0; group >= 0; group--) {
    alarms += negatives[group]!;
    caught += positives[group]!;
    const [x, y] = [alarms / allNegative, caught / allPositive];
    const moved = Math.max(x - curve.falsePositiveRate.at(-1)!, y - curve.truePositiveRate.at(-1)!);
    if (moved < STEP && group > 0) continue;
    curve.falsePositiveRate.push(x);
    curve.truePositiveRate.push(y);
    curve.precision.push(caught / (caught + alarms));
  }
  return curve;
}

export const detectionCurve = (
  scores: Float64Array,
  positive: Uint8Array,
): DetectionCurve | undefined => curveOf(tallier(rank(scores), positive)(eachOnce(scores.length)));

export const oodCurve = (familiar: Float64Array, ood: Float64Array): DetectionCurve =>
  curveOf(oodTallier(familiar, ood)(eachOnce(familiar.length + ood.length)))!;

export interface ReliabilityBin {
  confidence: number;
  accuracy: number;
  rows: number;
}

/** Those of ECE's bins that have rows. */
export function reliabilityOf(predictions: LabelledPredictions): ReliabilityBin[] {
  const [confidence, wrong] = [confidenceOf(predictions), mistakes(predictions)];
  return Array.from(
    Map.groupBy(confidence.keys(), (row) => confidenceBin(confidence[row]!)).values(),
    (rows) => ({
      confidence: sum(rows.map((row) => confidence[row]!)) / rows.length,
      accuracy: 1 - sum(rows.map((row) => wrong[row]!)) / rows.length,
      rows: rows.length,
    }),
  ).toSorted((a, b) => a.confidence - b.confidence);
}

export interface Sparsification {
  removed: number[];
  error: number[];
  /** Had the rows been removed by their own errors. */
  oracle: number[];
}

export function sparsificationOf(scores: Float64Array, losses: Float64Array): Sparsification {
  const { coverage, risk } = riskCoverage(scores, losses);
  return {
    removed: coverage.map((share) => 1 - share).toReversed(),
    error: risk.toReversed(),
    oracle: riskCoverage(losses, losses).risk.toReversed(),
  };
}
