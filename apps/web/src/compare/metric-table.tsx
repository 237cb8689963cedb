import {
  formatDifference,
  formatInterval,
  formatValue,
  reasonsOf,
  VERDICT_WORDS,
  type ComparisonTableFragment,
} from '@credence/client';
import type { ReactNode } from 'react';

import { colourAt, Swatch } from './versions.tsx';

const BETTER: Record<string, string> = {
  higher: '↑ higher is better',
  lower: '↓ lower is better',
  target: 'should be near its target',
};

type Row = ComparisonTableFragment['sections'][number]['rows'][number];

export function MetricTable({
  entries,
  sections,
}: Pick<ComparisonTableFragment, 'entries' | 'sections'>): ReactNode {
  const reasons = reasonsOf(sections.flatMap(({ rows }) => rows.flatMap(({ cells }) => cells)));
  return (
    <section className="card overflow-x-auto">
      <table className="figures">
        <thead>
          <tr>
            <th className="text-base font-semibold sm:min-w-64">
              Metrics{' '}
              <span className="block text-xs font-normal text-muted">
                with 95% intervals, and differences from the baseline
              </span>
            </th>
            {entries.map(({ version }, i) => (
              <th key={version.reference} scope="col" className="font-medium">
                <Swatch colour={colourAt(i)}>{version.reference}</Swatch>
                <span className="block text-xs font-normal text-muted">{version.method}</span>
              </th>
            ))}
          </tr>
        </thead>
        {sections.map(({ title, rows }) => (
          <tbody key={title}>
            <tr className="border-t border-line bg-page">
              <th scope="rowgroup" className="font-semibold">
                {title}
              </th>
              {rows[0]!.cells.map(({ score }, i) => (
                <td key={entries[i]!.version.reference} className="text-xs text-muted">
                  {score && `by ${score}`}
                </td>
              ))}
            </tr>
            {rows.map((row) => (
              <MetricRow key={row.name} row={row} reasons={reasons} />
            ))}
          </tbody>
        ))}
      </table>
      {reasons.length > 0 && (
        <ol className="list-inside list-decimal border-t border-line p-4 text-xs text-muted">
          {reasons.map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
        </ol>
      )}
    </section>
  );
}

function MetricRow({ row, reasons }: { row: Row; reasons: string[] }): ReactNode {
  return (
    <tr className="border-t border-line">
      <th scope="row" className="font-normal">
        {row.title}{' '}
        <span className="text-xs text-muted max-sm:block sm:ml-1">{BETTER[row.better]}</span>
        <span className="block text-xs text-muted max-sm:hidden">{row.description}</span>
      </th>
      {row.cells.map((cell, i) => (
        <td key={i} className="whitespace-nowrap" title={cell.reason ?? undefined}>
          {formatValue(cell.value)}
          <span className="block text-xs text-muted max-sm:whitespace-normal">
            {cell.reason === null
              ? formatInterval(cell)
              : `note ${reasons.indexOf(cell.reason) + 1}`}
          </span>
          {row.differences[i] && <Difference of={row.differences[i]} />}
        </td>
      ))}
    </tr>
  );
}

function Difference({ of }: { of: NonNullable<Row['differences'][number]> }): ReactNode {
  if (of.value === null) return null;
  const decided = of.verdict === 'BETTER' || of.verdict === 'WORSE';
  return (
    <span
      className={`block text-xs max-sm:whitespace-normal ${decided ? 'font-semibold' : 'text-muted'}`}
    >
      {formatDifference(of)} {decided && VERDICT_WORDS[of.verdict!]}
    </span>
  );
}
