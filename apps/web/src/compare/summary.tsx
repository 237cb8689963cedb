import {
  formatValue,
  isShift,
  notCompared,
  type ComparisonTableFragment,
  type DifferenceVerdict,
} from '@credence/client';
import type { ReactNode } from 'react';

import { Badge, type Tone } from '../ui/badge.tsx';
import { Dot } from '../ui/links.tsx';
import { plural, whichIsBetter } from '../ui/text.ts';
import { referencesOf } from './address.ts';

type Row = ComparisonTableFragment['sections'][number]['rows'][number];

export const VERDICTS = {
  WORSE: { word: 'worse', mark: '▼', tone: 'bad' },
  BETTER: { word: 'better', mark: '▲', tone: 'good' },
} satisfies Record<string, { word: string; mark: string; tone: Tone }>;

const SHOWN = 4;
const OPEN = 2;

const titleOf = ({ title, cells: [cell] }: Row): string =>
  cell!.ood && !isShift(cell!.ood) ? `${title} on ${cell!.ood}` : title;

/** Each version against the baseline. The one with the most bad news comes first, and so does that news. */
export function Summary({ of: comparison }: { of: ComparisonTableFragment }): ReactNode {
  const versions = referencesOf(comparison.entries);
  const baseline = versions.indexOf(comparison.baseline.version.reference);
  const rows = comparison.sections.flatMap((section) => section.rows);
  const withVerdict = (entry: number, verdict: DifferenceVerdict): Row[] =>
    rows.filter(({ differences }) => differences[entry]?.verdict === verdict);
  const order = [...versions.keys()]
    .filter((entry) => entry !== baseline)
    .toSorted((a, b) => withVerdict(b, 'WORSE').length - withVerdict(a, 'WORSE').length);

  return order.map((entry, place) => {
    const [worse, better, same] = (['WORSE', 'BETTER', 'NOT_DISTINGUISHABLE'] as const).map(
      (each) => withVerdict(entry, each),
    ) as [Row[], Row[], Row[]];
    const gaps = notCompared(comparison, entry);
    const tally = [
      worse.length > 0 && `worse on ${plural(worse.length, 'metric')}`,
      better.length > 0 && `better on ${plural(better.length, 'metric')}`,
    ].filter(Boolean);
    return (
      <details key={entry} open={place < OPEN} className="border-t border-line pt-3">
        <summary className="text-base">
          <Dot version={versions[entry]!} />
          <b className="font-semibold">{versions[entry]}</b>{' '}
          {tally.length > 0 ? `is ${tally.join(' and ')} than` : 'cannot be told apart from'}{' '}
          {versions[baseline]}.
        </summary>
        <div className="mt-3 grid gap-x-8 gap-y-4 md:grid-cols-3">
          <Changes verdict="WORSE" rows={worse} entry={entry} baseline={baseline} />
          <Changes verdict="BETTER" rows={better} entry={entry} baseline={baseline} />
          <div className="space-y-2">
            <h3>
              <Badge>= cannot be told apart</Badge>
            </h3>
            <p className="text-muted">{listOf(same) || 'Nothing.'}</p>
            {gaps.length > 0 && (
              <p>
                <Badge tone="warn">not compared</Badge>{' '}
                <span className="text-muted">{gaps.join(', ')}.</span>
              </p>
            )}
          </div>
        </div>
      </details>
    );
  });
}

function listOf(rows: Row[]): string {
  const own = rows.filter(({ name }) => !isShift(name));
  const names = [
    ...own.map(titleOf),
    ...(own.length < rows.length
      ? [`detecting ${plural(rows.length - own.length, 'built-in shift')}`]
      : []),
  ];
  return names.length > 0 ? `${names.join(', ').replace(/^d/, 'D')}.` : '';
}

function Changes({
  verdict,
  rows,
  entry,
  baseline,
}: {
  verdict: keyof typeof VERDICTS;
  rows: Row[];
  entry: number;
  baseline: number;
}): ReactNode {
  const { word, mark, tone } = VERDICTS[verdict];
  // The first of each kind, or one kind's near-duplicates would crowd out another's.
  const kinds = Map.groupBy(
    rows.filter(({ name }) => !isShift(name)),
    ({ cells: [cell] }) => `${cell!.score} ${cell!.ood}`,
  );
  const leading = [...kinds.values()]
    .flatMap((kind) => kind.map((row, rank) => ({ row, rank })))
    .toSorted((a, b) => a.rank - b.rank);
  const shown = leading.slice(0, SHOWN).map(({ row }) => row);
  const rest = listOf(rows.filter((row) => !shown.includes(row)));
  return (
    <div className="space-y-2">
      <h3>
        <Badge tone={tone}>
          {mark} {word}
        </Badge>
      </h3>
      {shown.map((row) => (
        <p key={titleOf(row)}>
          <span className="font-medium">{titleOf(row)}</span>{' '}
          <span className="whitespace-nowrap tabular-nums">
            {formatValue(row.cells[baseline]!.value)} → {formatValue(row.cells[entry]!.value)}
          </span>
          <span className="block text-xs text-muted">
            {row.description} <span className="whitespace-nowrap">{whichIsBetter(row.better)}</span>
          </span>
        </p>
      ))}
      {(rest || shown.length === 0) && (
        <p className="text-muted">{shown.length > 0 ? `Also: ${rest}` : rest || 'Nothing.'}</p>
      )}
    </div>
  );
}
