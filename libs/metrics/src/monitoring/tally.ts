import type { Tally, Verdict } from '@credence/contracts';

import { mapScores, type Scores } from '../predictions.ts';

export const NO_TRAFFIC: Tally = {
  rows: 0,
  accept: 0,
  ambiguous: 0,
  unfamiliar: 0,
  sums: {},
  squares: {},
  blame: {},
};

export interface Tallied {
  scores: Scores;
  verdicts: Verdict[] | null;
  /** Empty for images. */
  columns: string[];
  /** Each column's share in each of these rows: [rows, columns]. */
  blameOf(rows: number[]): ArrayLike<number>;
}

function sumOfPowers(values: Float64Array, rows: number[], power: 1 | 2): number {
  let sum = 0;
  for (const row of rows) sum += power === 1 ? values[row]! : values[row]! * values[row]!;
  return sum;
}

export function tallyOf(answers: Tallied, rows: number[]): Tally {
  const { scores, verdicts, columns } = answers;
  const unfamiliar: number[] = [];
  let ambiguous = 0;
  for (const row of rows)
    if (verdicts?.[row] === 'unfamiliar') unfamiliar.push(row);
    else if (verdicts?.[row] === 'ambiguous') ambiguous++;
  const shares = unfamiliar.length > 0 && columns.length > 0 ? answers.blameOf(unfamiliar) : [];
  const blame = new Float64Array(columns.length);
  for (let i = 0; i < shares.length; i++) blame[i % blame.length]! += shares[i]!;
  return {
    rows: rows.length,
    accept: verdicts ? rows.length - unfamiliar.length - ambiguous : 0,
    ambiguous,
    unfamiliar: unfamiliar.length,
    sums: mapScores(scores, (values) => sumOfPowers(values, rows, 1)),
    squares: mapScores(scores, (values) => sumOfPowers(values, rows, 2)),
    blame:
      unfamiliar.length > 0 ? Object.fromEntries(columns.map((name, i) => [name, blame[i]!])) : {},
  };
}

function addByName(a: Record<string, number>, b: Record<string, number>): Record<string, number> {
  const sums = new Map(Object.entries(a));
  for (const [name, value] of Object.entries(b)) sums.set(name, (sums.get(name) ?? 0) + value);
  return Object.fromEntries(sums);
}

export const addTallies = (a: Tally, b: Tally): Tally => ({
  rows: a.rows + b.rows,
  accept: a.accept + b.accept,
  ambiguous: a.ambiguous + b.ambiguous,
  unfamiliar: a.unfamiliar + b.unfamiliar,
  sums: addByName(a.sums, b.sums),
  squares: addByName(a.squares, b.squares),
  blame: addByName(a.blame, b.blame),
});
