import type { Evaluation } from '../../libs/client/src/credence.ts';
import { summary, type Figure } from '../bench/seeds.ts';

/** Markdown, by the name of its place in the page. */
export type Tables = Record<string, string>;

/** A method's score on each seed, and what its paper has for each column. */
export interface Entry {
  title: string;
  score: string;
  seeds: Evaluation[];
  published?: number[] | undefined;
}

export interface Column {
  title: string;
  name: string;
  ood?: string;
  digits?: number;
  /** Whether it is about the predictions, whatever the score. */
  unscored?: boolean;
}

export const markdown = (titles: string[], rows: (string | number)[][]): string =>
  [titles, titles.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

/** Each cell is a mean ± sd, then any published value in brackets. */
export function resultsTable(title: string, columns: Column[], entries: Entry[]): string {
  const rows = entries.map(({ title: method, score, seeds, published }) => [
    method,
    ...columns.map(({ name, ood, digits = 3, unscored }, i) => {
      const figure: Figure = [name, unscored ? '' : score, ood ?? ''];
      const own = summary(seeds, figure, digits);
      const theirs = published?.[i] === undefined ? '' : ` (${published[i]})`;
      return (own.includes('NaN') ? 'undefined' : own) + theirs;
    }),
  ]);
  return markdown([title, ...columns.map((column) => column.title)], rows);
}

export const oodColumns = (sets: Record<string, string>, ...names: string[]): Column[] =>
  Object.entries(sets).flatMap(([ood, title]) =>
    names.map((name) => ({
      title: `${title}, ${name.replace('ood_', '').toUpperCase()}`,
      name,
      ood,
    })),
  );
