import { isShift } from '@credence/contracts';
import {
  acceptanceOf,
  columnOf,
  detectionCurve,
  lossesOf,
  oodCurve,
  reliabilityOf,
  sharesAccepted,
  sparsificationOf,
  type Acceptance,
  type DetectionCurve,
  type ReliabilityBin,
  type Sparsification,
} from '@credence/metrics';

import type { Source } from './analysts.ts';
import { judgedOf, openSets, outcomesOf } from './sets.ts';

/** With neither a class nor an OOD set, its positives are the mistakes. */
export interface NamedCurve extends DetectionCurve {
  class: string | null;
  ood: string | null;
  /** Null for a class, which is ranked by its probability. */
  score: string | null;
}

export interface NamedAcceptance extends Acceptance {
  score: string;
  oodSets: { name: string; accepted: number[] }[];
}

export interface AnalysedCurves {
  acceptance: NamedAcceptance[];
  detection: NamedCurve[];
  reliability: ReliabilityBin[];
  sparsification: Sparsification;
}

export async function curves(folder: string, source: Source): Promise<AnalysedCurves> {
  const { classes, errorScore, oodScore } = source;
  const [familiar, ...unfamiliar] = await openSets(folder, source);
  const outcomes = outcomesOf(familiar, source);
  const [losses, doubt] = [lossesOf(outcomes), outcomes.scores[errorScore]!];
  const detection: NamedCurve[] = [];
  const add = (curve: DetectionCurve | undefined, names: Partial<NamedCurve>): void => {
    if (curve) detection.push({ class: null, ood: null, score: null, ...names, ...curve });
  };
  if (outcomes.task === 'classification') {
    for (const [c, name] of classes.entries()) {
      const isClass = Uint8Array.from(outcomes.labels, (label) => Number(label === c));
      add(detectionCurve(columnOf(outcomes, c), isClass), { class: name });
    }
    add(detectionCurve(doubt, losses as Uint8Array), { score: errorScore });
  }
  for (const set of unfamiliar.filter(({ ood }) => !isShift(ood!))) {
    const [inside, outside] = [outcomes, judgedOf(set, source)].map(
      ({ scores }) => scores[oodScore]!,
    );
    add(oodCurve(inside!, outside!), { ood: set.ood, score: oodScore });
  }
  return {
    acceptance: [...new Set([errorScore, oodScore])].map((score) => {
      const own = acceptanceOf(outcomes.scores[score]!, losses);
      const oodSets = unfamiliar.map((set) => ({
        name: set.ood!,
        accepted: sharesAccepted(judgedOf(set, source).scores[score]!, own.thresholds),
      }));
      return { ...own, score, oodSets };
    }),
    detection,
    reliability: outcomes.task === 'classification' ? reliabilityOf(outcomes) : [],
    sparsification: sparsificationOf(doubt, Float64Array.from(losses)),
  };
}
