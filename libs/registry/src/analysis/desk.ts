import { join } from 'node:path';

import { isShift, type StoredTable, type Verdict } from '@credence/contracts';
import {
  readPredictions,
  type ColumnValues,
  type Database,
  type PredictedSet,
} from '@credence/data/tables';
import {
  groupNumbers,
  SCORE_METRICS,
  type ImageMetrics,
  type Judged,
  type Outcomes,
} from '@credence/metrics';

import type { Source } from './analysts.ts';

/** Where a task works. The folder holds the objects that its input names. */
export interface Desk {
  db: Database;
  folder: string;
}

export async function openSets(
  { db, folder }: Desk,
  { file }: Source,
): Promise<[familiar: PredictedSet, ...unfamiliar: PredictedSet[]]> {
  return (await readPredictions(db, join(folder, file))) as [PredictedSet];
}

export const onDesk = ({ folder }: Desk, table: StoredTable): StoredTable => ({
  ...table,
  values: join(folder, table.values),
  index: join(folder, table.index),
});

export function subset({ ood, keys, columns }: PredictedSet, rows: number[]): PredictedSet {
  const pick = (values: ColumnValues): ColumnValues =>
    Array.isArray(values)
      ? rows.map((row) => values[row]!)
      : Float64Array.from(rows, (row) => values[row]!);
  return {
    ood,
    keys: rows.map((row) => keys[row]!),
    columns: Object.fromEntries(
      Object.entries(columns).map(([name, values]) => [name, pick(values!)]),
    ),
  };
}

type Texts = (string | null)[];

export function judgedOf({ ood, columns }: PredictedSet, { errorScore, oodScore }: Source): Judged {
  const { verdict, group } = columns as Partial<Record<string, Texts>>;
  return {
    errorScore,
    oodScore,
    scores: Object.fromEntries(
      [errorScore, oodScore].map((name) => [name, columns[`score_${name}`] as Float64Array]),
    ),
    verdicts: verdict?.[0] ? (verdict as Verdict[]) : null,
    groups: group && ood === null ? groupNumbers(group) : undefined,
  };
}

export function outcomesOf(set: PredictedSet, source: Source): Outcomes {
  const { task, classes, errorScore } = source;
  const numbers = set.columns as Record<string, Float64Array>;
  const common = { ...judgedOf(set, source), conformal: numbers };
  if (task === 'regression')
    return { ...common, task, targets: numbers.label!, values: numbers.prediction! };
  if (task === 'super-resolution') {
    const images = set.keys.map((_, row) => {
      const own = SCORE_METRICS.map((name) => [name, numbers[`${name}_${errorScore}`]![row]]);
      return {
        mae: numbers.mae![row],
        mse: numbers.mse![row],
        byScore: { [errorScore]: Object.fromEntries(own) },
      };
    });
    return { ...common, task, images: images as ImageMetrics[] };
  }
  const byClass = Object.keys(numbers).flatMap((name) =>
    name.startsWith('p_') ? [numbers[name]!] : [],
  );
  const probabilities = new Float64Array(set.keys.length * classes.length);
  for (const [c, column] of byClass.entries())
    for (let row = 0; row < column.length; row++)
      probabilities[row * classes.length + c] = column[row]!;
  const places = new Map(classes.map((name, c) => [name, c]));
  const labels = Int32Array.from(set.columns.label as string[], (label) => places.get(label)!);
  return { ...common, task, classes: classes.length, probabilities, labels };
}

/** The evaluated rows that a shift was made from. For any other OOD set, all of them. */
export function counterpartOf(familiar: PredictedSet, { ood, keys }: PredictedSet): PredictedSet {
  if (!isShift(ood!)) return familiar;
  const shifted = new Set(keys);
  return subset(
    familiar,
    [...familiar.keys.keys()].filter((row) => shifted.has(familiar.keys[row]!)),
  );
}
