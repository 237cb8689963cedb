import { join } from 'node:path';

import type { Verdict } from '@credence/contracts';
import { readPredictions, type PredictedSet } from '@credence/data/predicted';
import {
  groupNumbers,
  SCORE_METRICS,
  type ImageMetrics,
  type Judged,
  type Outcomes,
} from '@credence/metrics';

import type { Source } from './analysts.ts';

/** @param folder Holds the objects that a task's input names. */
export const openSets = async (
  folder: string,
  { file }: Source,
): Promise<[familiar: PredictedSet, ...unfamiliar: PredictedSet[]]> =>
  (await readPredictions(join(folder, file))) as [PredictedSet];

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
