import { formatPercent, plural, rung } from '@credence/contracts';
import { certify } from '@credence/metrics';

import type { Evidence } from '../evaluations/evidence.ts';
import { checkShare } from '../evaluations/rates.ts';
import type { Registry } from '../registry.ts';
import { distinctFiles, groupedSourceOf } from './analyses.ts';
import type { Effect } from './breakdowns.ts';

export const CONFIDENCE = 0.95;

interface Threshold {
  /** Rows whose error score is above it are abstained on. */
  threshold: number | null;
  calibrationRows: number;
  /** Why there is none. */
  reason: string | null;
}

/** Chosen on the calibration rows alone, so that the evaluated rows can measure it. */
export function thresholdFor(
  { manifest, evaluations }: Evidence,
  targetError: number,
  confidence: number,
): Threshold {
  checkShare('The target error', targetError);
  checkShare('The confidence', confidence);
  const none = (reason: string, calibrationRows = 0): Threshold => ({
    threshold: null,
    calibrationRows,
    reason,
  });
  if (manifest.task !== 'classification') return none('Only a classifier has an error rate.');
  const stored = evaluations.findLast(({ ladder }) => ladder !== null)?.ladder;
  if (!stored)
    return none(
      manifest.method === 'external'
        ? "Its predictions lack the dataset's calibration rows."
        : 'Its evaluation did not predict the calibration rows. Evaluate it again.',
    );
  const ladder = rung.array().parse(stored);
  const calibrationRows = ladder.at(-1)!.accepted;
  const chosen = certify(ladder, targetError, confidence);
  if (chosen) return { threshold: chosen.threshold, calibrationRows, reason: null };
  return none(
    `On ${plural(calibrationRows, 'independent calibration row')}, no threshold can promise an error rate within ${formatPercent(targetError)}. Raise the target, or add data.`,
    calibrationRows,
  );
}

export interface Abstention extends Threshold {
  score: string;
  overall: Effect | null;
  groups: Effect[];
  oodSets: Effect[];
}

/** A threshold for a target error rate, and what it does to the evaluated rows, each group and each OOD set. */
export async function abstention(
  registry: Registry,
  evidence: Evidence,
  {
    targetError,
    confidence,
    by,
  }: { targetError: number; confidence: number; by?: string | null | undefined },
): Promise<Abstention> {
  const found = {
    ...thresholdFor(evidence, targetError, confidence),
    score: evidence.manifest.errorScore,
  };
  const { threshold } = found;
  if (threshold === null) return { ...found, overall: null, groups: [], oodSets: [] };
  const each = await Promise.all(
    distinctFiles(evidence).map(async (evaluation) =>
      registry.analysts.run('effects', {
        ...(await groupedSourceOf(registry, evidence, evaluation, by)),
        threshold,
      }),
    ),
  );
  const oodSets = new Map(each.flatMap((effects) => effects.oodSets).map((set) => [set.name, set]));
  return { ...found, ...each.at(-1)!, oodSets: [...oodSets.values()] };
}
