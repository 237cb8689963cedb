import type { Example, Manifest } from '@credence/contracts';
import { verdictsOf, type Operation } from '@credence/metrics';

import type { Predicted } from '../examiner.ts';
import { BLANK_EXAMPLE } from '../examples.ts';
import { picturesOf, type Excerpt } from './excerpt.ts';

/** How much an image deserves a title, by its scores. The first image wins a tie, and is a random one. */
export type Merits = Record<string, (scores: Record<string, number>) => number>;

export const familiarMerits = ({ errorScore, oodScore }: Manifest): Merits => ({
  'At random': () => 0,
  'Most ambiguous': (scores) => scores[errorScore]!,
  'Least familiar': (scores) => scores[oodScore]!,
});

export const oodMerits = (name: string): Merits => ({ [`From ${name}`]: () => 0 });

/** The best image so far for each title. A pass over the images is too dear to repeat. */
export type Shortlist = Map<string, { merit: number; row: number; excerpt: Excerpt }>;

export function consider(
  shortlist: Shortlist,
  merits: Merits,
  { row, scores }: { row: number; scores: Record<string, number> },
  cut: () => Excerpt,
): void {
  let excerpt;
  for (const [title, meritOf] of Object.entries(merits)) {
    const merit = meritOf(scores);
    if (merit > (shortlist.get(title)?.merit ?? -Infinity))
      shortlist.set(title, { merit, row, excerpt: (excerpt ??= cut()) });
  }
}

export function illustrate(
  { ood, keys, scores, shortlist }: Predicted & { shortlist: Shortlist },
  operation: Operation,
): Promise<Example>[] {
  const verdicts = verdictsOf(scores, operation);
  const chosen = [...shortlist];
  return chosen
    .filter(([, { row }], i) => chosen.findIndex(([, other]) => other.row === row) === i)
    .map(async ([title, { row, excerpt }]) => ({
      ...BLANK_EXAMPLE,
      title,
      id: keys()[row]!,
      ood,
      verdict: verdicts?.[row] ?? null,
      ...(await picturesOf(excerpt)),
    }));
}
