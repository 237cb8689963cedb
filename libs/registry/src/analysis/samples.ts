import type { Verdict } from '@credence/contracts';
import { textAt } from '@credence/data/predicted';
import { lossesOf, predictedClass, probabilitiesOf } from '@credence/metrics';

import type { Reading, Source } from './analysts.ts';
import { openSets, outcomesOf } from './sets.ts';

/** What a version said of one evaluated row. */
export interface Sample {
  id: string;
  label: string | null;
  /** A class, or a number as text. Null for an image. */
  prediction: string | null;
  probability: number | null;
  /** 1 for a wrong class, or else the absolute error. */
  error: number;
  score: number;
  verdict: Verdict | null;
}

async function samplesOf(folder: string, source: Source): Promise<Sample[]> {
  const [set] = await openSets(folder, source);
  const outcomes = outcomesOf(set, source);
  const losses = lossesOf(outcomes);
  const { label, prediction } = set.columns;
  return set.keys.map((id, row) => {
    const c = outcomes.task === 'classification' ? predictedClass(outcomes, row) : -1;
    return {
      id,
      label: textAt(label!, row),
      prediction: source.classes[c] ?? (prediction ? textAt(prediction, row) : null),
      probability: outcomes.task === 'classification' ? probabilitiesOf(outcomes, row)[c]! : null,
      error: losses[row]!,
      score: outcomes.scores[source.errorScore]![row]!,
      verdict: outcomes.verdicts?.[row] ?? null,
    };
  });
}

/** Wrong classes by rising score. Numbers and images by their error, in predicted deviations. */
export async function mistakes(
  folder: string,
  source: Source & { first: number },
): Promise<Sample[]> {
  const surprise = ({ error, score }: Sample): number =>
    source.task === 'classification' ? -score : error / Math.sqrt(Math.max(score, Number.EPSILON));
  return (await samplesOf(folder, source))
    .filter(({ error }) => error > 0)
    .toSorted((a, b) => surprise(b) - surprise(a))
    .slice(0, source.first);
}

export interface Disagreements {
  /** On how many rows the two differ. */
  rows: number;
  /** Of those, on how many the version errs less, and more. */
  better: number;
  worse: number;
  samples: { version: Sample; baseline: Sample }[];
}

/** Those on which they differ most come first: for classes, where both are surest. */
export async function disagreements(
  folder: string,
  input: Reading & { version: Source; baseline: Source; first: number },
): Promise<Disagreements> {
  const [own, theirs] = [
    await samplesOf(folder, input.version),
    await samplesOf(folder, input.baseline),
  ];
  const gap = ({ version: a, baseline: b }: Disagreements['samples'][number]): number => {
    if (input.version.task === 'classification')
      return a.prediction === b.prediction ? 0 : Math.min(a.probability!, b.probability!);
    return Math.abs(
      a.prediction === null ? a.error - b.error : Number(a.prediction) - Number(b.prediction),
    );
  };
  const pairs = own
    .map((version, row) => ({ version, baseline: theirs[row]! }))
    .filter((pair) => gap(pair) > 0);
  return {
    rows: pairs.length,
    better: pairs.filter(({ version, baseline }) => version.error < baseline.error).length,
    worse: pairs.filter(({ version, baseline }) => version.error > baseline.error).length,
    samples: pairs.toSorted((a, b) => gap(b) - gap(a)).slice(0, input.first),
  };
}
