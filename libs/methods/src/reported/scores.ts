import { badInput, quote, quoteAll, type ReportJob } from '@credence/contracts';
import type { Reported } from '@credence/data/reported';
import type { Operation, Scores } from '@credence/metrics';

export interface Scoring extends Pick<Operation, 'errorScore' | 'oodScore'> {
  scores: Scores;
}

/** The file's scores and the one that its predictions imply, and which of them play the two parts. */
export function scoringOf(
  { classes, outputs, scores: given }: Reported,
  options: ReportJob['options'],
): Scoring {
  const isRegression = classes.length === 0;
  const implied = isRegression ? 'variance' : 'one_minus_max_p';
  const own = new Map([...given].filter(([name]) => name.toLowerCase() !== implied));
  const scores = {
    ...Object.fromEntries(own),
    [implied]: isRegression
      ? outputs[1]!
      : outputs[0]!.map((_, row) => 1 - Math.max(...outputs.map((column) => column[row]!))),
  };
  const names = [...own.keys()];
  const errorScore = options.errorScore ?? (isRegression ? undefined : names[0]) ?? implied;
  const oodScore = options.oodScore ?? names.at(-1) ?? implied;
  const absent = [errorScore, oodScore].find((name) => !Object.hasOwn(scores, name));
  if (absent !== undefined)
    throw badInput(
      `There is no score ${quote(absent)}. There are ${quoteAll(Object.keys(scores))}.`,
    );
  if (isRegression && errorScore !== implied)
    throw badInput("A regression's error score is its variance, so no other can be named.");
  return { scores, errorScore, oodScore };
}
