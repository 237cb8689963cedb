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

/** The metrics on which one entry has each verdict, worst news first. */
export function verdictsOn(
  { sections }: Pick<ComparisonTableFragment, 'sections'>,
  entry: number,
): { verdict: DifferenceVerdict; metrics: string[] }[] {
  const rows = sections.flatMap((section) => section.rows);
  return (Object.keys(VERDICT_WORDS) as DifferenceVerdict[]).map((verdict) => ({
    verdict,
    metrics: rows
      .filter(({ differences }) => differences[entry]?.verdict === verdict)
      .map(({ cells: [cell] }) => (cell!.ood ? `${cell!.name} on ${cell!.ood}` : cell!.name)),
  }));
}
