import { formatEstimate } from '@credence/contracts/format';

import type { ComparisonTableFragment, DifferenceVerdict } from './generated/operations.ts';

type Row = ComparisonTableFragment['sections'][number]['rows'][number];
type Difference = NonNullable<Row['differences'][number]>;

export const VERDICT_WORDS: Record<DifferenceVerdict, string> = {
  WORSE: 'worse',
  BETTER: 'better',
  NOT_DISTINGUISHABLE: 'not distinguishable',
};

export const formatDifference = (difference: Difference): string =>
  `${(difference.value ?? 0) > 0 ? '+' : ''}${formatEstimate(difference)}`;

/** The metrics on which one entry has each verdict, in words, worst news first. */
export function verdictsOn(
  { sections }: Pick<ComparisonTableFragment, 'sections'>,
  entry: number,
): [verdict: string, metrics: string][] {
  const rows = sections.flatMap((section) => section.rows);
  const verdicts = Object.entries(VERDICT_WORDS).map(([verdict, word]): [string, string] => {
    const those = rows.filter(({ differences }) => differences[entry]?.verdict === verdict);
    if (verdict === 'NOT_DISTINGUISHABLE') return [word, `${those.length} of the metrics`];
    // A shift's row is named after the shift, and not after its metric.
    const own = those.filter(({ name, cells }) => name === cells[0]!.name);
    const names = own.map(({ name, cells }) =>
      cells[0]!.ood ? `${name} on ${cells[0]!.ood}` : name,
    );
    if (own.length < those.length)
      names.push(`${those.length - own.length} of the built-in shifts`);
    return [word, names.join(', ') || 'nothing'];
  });
  const gaps = notCompared({ sections }, entry);
  return gaps.length > 0 ? [...verdicts, ['not compared', gaps.join(', ')]] : verdicts;
}

/** Without these, "worse: nothing" would pass for good news where nothing was measured. */
export const notCompared = (
  { sections }: Pick<ComparisonTableFragment, 'sections'>,
  entry: number,
): string[] =>
  sections.flatMap(({ title, rows }) => {
    const lacking = rows.filter(({ differences }) => differences[entry]?.value === null);
    return lacking.length === rows.length
      ? title[0]!.toLowerCase() + title.slice(1)
      : lacking.map(({ name }) => name);
  });
