import {
  formatInterval,
  formatValue,
  reasonsOf,
  rowNoun,
  type ComparisonTableFragment,
  type MetricValueFragment,
} from '@credence/client';
import { plural } from '@credence/contracts';

import { table } from './output.ts';

const ARROWS: Record<string, string> = { higher: ' ↑', lower: ' ↓' };

export const sectionRows = (
  sections: ComparisonTableFragment['sections'],
  cellText: (cell: MetricValueFragment) => string,
): string[][] =>
  sections.flatMap(({ title, rows }) => [
    [''],
    [title, ...rows[0]!.cells.map(({ score }) => (score ? `by ${score}` : ''))],
    ...rows.map(({ name, better, cells }) => [
      `  ${name}${ARROWS[better] ?? ''}`,
      ...cells.map(cellText),
    ]),
  ]);

export function comparisonText({
  dataset,
  task,
  split,
  rows,
  entries,
  sections,
}: ComparisonTableFragment): string {
  const reasons = reasonsOf(
    sections.flatMap((section) => section.rows.flatMap(({ cells }) => cells)),
  );
  const cellText = (cell: MetricValueFragment): string =>
    `${formatValue(cell.value)} ${cell.reason === null ? formatInterval(cell) : `(${reasons.indexOf(cell.reason) + 1})`}`;

  const body = table([
    ['', ...entries.map(({ version }) => version.reference)],
    ['', ...entries.map(({ version }) => version.method)],
    ...sectionRows(sections, cellText),
  ]);
  return [
    `On ${dataset.reference}, ${split === 'all' ? 'every split' : 'test split'}, ${plural(rows, rowNoun(task))}. Brackets are 95% intervals; arrows point to better.`,
    body,
    reasons.map((reason, i) => `(${i + 1}) ${reason}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
