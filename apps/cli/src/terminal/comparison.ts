import {
  formatDifference,
  formatInterval,
  formatValue,
  reasonsOf,
  rowNoun,
  VERDICT_WORDS,
  type ComparisonTableFragment,
  type MetricValueFragment,
} from '@credence/client';
import { plural } from '@credence/contracts';

import { paragraphs, table } from './output.ts';

const ARROWS: Record<string, string> = { higher: ' ↑', lower: ' ↓' };

type Sections = ComparisonTableFragment['sections'];
type Row = Sections[number]['rows'][number];

export interface Column {
  heads: string[];
  /** The entry whose scores head each section. */
  entry?: number;
  textOf: (row: Row) => string;
}

export const metricTable = (sections: Sections, columns: Column[]): string =>
  table([
    ...columns[0]!.heads.map((_, i) => ['', ...columns.map(({ heads }) => heads[i] ?? '')]),
    ...sections.flatMap(({ title, rows }) => [
      [''],
      [title, ...columns.map(({ entry = -1 }) => scoreText(rows[0]!.cells[entry]))],
      ...rows.map((row) => [
        `  ${row.name}${ARROWS[row.better] ?? ''}`,
        ...columns.map(({ textOf }) => textOf(row)),
      ]),
    ]),
  ]);

const scoreText = (cell: MetricValueFragment | undefined): string =>
  cell?.score ? `by ${cell.score}` : '';

export const spreadText = ({ mean, sd }: { mean: number | null; sd: number | null }): string =>
  `${formatValue(mean)}${sd === null ? '' : ` ± ${formatValue(sd)}`}`;

export function rowsText({ dataset, task, split, rows, groups }: ComparisonTableFragment): string {
  const where = dataset
    ? `${dataset.reference}, ${split === 'all' ? 'every split' : 'test split'}`
    : 'the reported rows';
  return `On ${where}, ${plural(rows, rowNoun(task))}${groups ? ` in ${plural(groups, 'group')}` : ''}.`;
}

export function comparisonText(comparison: ComparisonTableFragment): string {
  const { entries, sections, seedGroups } = comparison;
  const all = sections.flatMap(({ rows }) => rows);
  // A difference that lacks a value repeats its cell's reason.
  const doubted = all.flatMap(({ cells, differences }) => [
    ...cells,
    ...differences.flatMap((each) =>
      each && cells.every(({ reason }) => reason === null) ? each : [],
    ),
  ]);
  const reasons = reasonsOf(doubted);
  const note = (reason: string | null): string =>
    reasons.includes(reason!) ? `(${reasons.indexOf(reason!) + 1})` : '';

  const values = entries.map(({ version }, entry): Column => ({
    heads: [version.reference, version.method],
    entry,
    textOf: ({ cells }) =>
      `${formatValue(cells[entry]!.value)} ${note(cells[entry]!.reason) || formatInterval(cells[entry]!)}`,
  }));
  const baseline = comparison.baseline.version.reference;
  const differences = entries.flatMap(({ version: { reference } }, i): Column[] => {
    const textOf = ({ differences: { [i]: each } }: Row): string =>
      `${formatDifference(each!)} ${each!.verdict === 'BETTER' || each!.verdict === 'WORSE' ? VERDICT_WORDS[each!.verdict] : note(each!.reason)}`;
    return reference === baseline ? [] : [{ heads: [reference, `less ${baseline}`], textOf }];
  });
  const spreads = seedGroups.map(({ versions }, g): Column => ({
    heads: [versions.map(({ reference }) => reference).join(' '), 'mean ± sd'],
    textOf: (row) => spreadText(row.spreads[g]!),
  }));
  const derived = [...differences, ...spreads];
  const tables = entries.length > 2 ? [values, derived] : [[...values, ...derived]];
  return paragraphs([
    `${rowsText(comparison)} Brackets are 95% intervals; arrows point to better.`,
    ...tables.map((columns) => metricTable(sections, columns)),
    reasons.map((reason, i) => `(${i + 1}) ${reason}`).join('\n'),
  ]);
}
