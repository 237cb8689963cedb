import type { Verdict } from '@credence/contracts';
import { textAt } from '@credence/data/predicted';
import { confidenceOf, lossesOf, predictedClass } from '@credence/metrics';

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

/** Columns, from which only the few rows that are shown become objects. */
interface Samples {
  rows: number[];
  errors: Uint8Array | Float64Array;
  scores: Float64Array;
  /** A class's name, or a number. For an image, its error. */
  predictionAt: (row: number) => string | number;
  probabilityAt: (row: number) => number | null;
  sampleAt: (row: number) => Sample;
}

async function samplesOf(folder: string, source: Source): Promise<Samples> {
  const [set] = await openSets(folder, source);
  const { keys, columns } = set;
  const outcomes = outcomesOf(set, source);
  const [errors, scores] = [lossesOf(outcomes), outcomes.scores[source.errorScore]!];
  const confidence = outcomes.task === 'classification' ? confidenceOf(outcomes) : [];
  const predictionAt: Samples['predictionAt'] = (row) => {
    if (outcomes.task === 'classification') return source.classes[predictedClass(outcomes, row)]!;
    return outcomes.task === 'regression' ? outcomes.values[row]! : errors[row]!;
  };
  const probabilityAt: Samples['probabilityAt'] = (row) => confidence[row] ?? null;
  const sampleAt = (row: number): Sample => ({
    id: keys[row]!,
    label: textAt(columns.label!, row),
    prediction: outcomes.task === 'super-resolution' ? null : String(predictionAt(row)),
    probability: probabilityAt(row),
    error: errors[row]!,
    score: scores[row]!,
    verdict: outcomes.verdicts?.[row] ?? null,
  });
  return { rows: [...keys.keys()], errors, scores, predictionAt, probabilityAt, sampleAt };
}

const greatest = (rows: number[], first: number, valueOf: (row: number) => number): number[] =>
  first === 0 ? [] : rows.toSorted((a, b) => valueOf(b) - valueOf(a)).slice(0, first);

/** Wrong classes by rising score. Numbers and images by their error, in predicted deviations. */
export async function mistakes(
  folder: string,
  source: Source & { first: number },
): Promise<Sample[]> {
  const { rows, errors, scores, sampleAt } = await samplesOf(folder, source);
  const surprise = (row: number): number =>
    source.task === 'classification'
      ? -scores[row]!
      : errors[row]! / Math.sqrt(Math.max(scores[row]!, Number.EPSILON));
  return greatest(
    rows.filter((row) => errors[row]! > 0),
    source.first,
    surprise,
  ).map(sampleAt);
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
  const gap = (row: number): number =>
    input.version.task === 'classification'
      ? Math.min(own.probabilityAt(row)!, theirs.probabilityAt(row)!)
      : Math.abs(Number(own.predictionAt(row)) - Number(theirs.predictionAt(row)));
  const rows = own.rows.filter((row) => own.predictionAt(row) !== theirs.predictionAt(row));
  return {
    rows: rows.length,
    better: rows.filter((row) => own.errors[row]! < theirs.errors[row]!).length,
    worse: rows.filter((row) => own.errors[row]! > theirs.errors[row]!).length,
    samples: greatest(rows, input.first, gap).map((row) => ({
      version: own.sampleAt(row),
      baseline: theirs.sampleAt(row),
    })),
  };
}
