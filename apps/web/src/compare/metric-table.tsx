import {
  formatDifference,
  formatInterval,
  formatValue,
  isShift,
  reasonsOf,
  type ComparisonTableFragment,
} from '@credence/client';
import { useState, type ReactNode } from 'react';

import { Badge } from '../ui/badge.tsx';
import { Check } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { VersionLink } from '../ui/links.tsx';
import { Frame } from '../ui/table.tsx';
import { whichIsBetter } from '../ui/text.ts';
import { differencesOf, type Difference, type Overview } from './address.ts';
import { saveMetrics } from './metric-csv.ts';
import { VERDICTS } from './summary.tsx';

type Row = Overview['sections'][number]['rows'][number];

const MAIN = new Set([
  'accuracy',
  'auc',
  'psnr',
  'rmse',
  'nll',
  'ece',
  'error_auroc',
  'aurc',
  'ause',
  'uce',
  'ood_auroc',
  'ood_caught',
  'coverage',
  'interval_width',
  'false_alarm_rate',
  'accepted_error',
]);

export function MetricTable({
  overview,
  differences,
}: {
  overview: Overview;
  differences?: ComparisonTableFragment | undefined;
}): ReactNode {
  const [all, setAll] = useState(false);
  const { entries, baseline, seedGroups } = overview;
  const several = entries.length > 1;
  const sections = overview.sections
    .map((section) => ({
      ...section,
      rows: section.rows.filter(({ name }) => all || MAIN.has(name)),
    }))
    .filter(({ rows }) => rows.length > 0);
  const reasons = reasonsOf(sections.flatMap(({ rows }) => rows.flatMap(({ cells }) => cells)));
  return (
    <Card
      title="Metrics"
      hint={`With 95% intervals${several ? ', and each difference from the baseline' : ''}.`}
      actions={
        <>
          <Check label="Every metric" checked={all} onChange={() => setAll(!all)} />
          <button
            type="button"
            className="button ml-2"
            disabled={several && !differences}
            onClick={() => saveMetrics(overview, differences)}
          >
            Save as CSV
          </button>
        </>
      }
    >
      <Frame label="Metrics">
        <thead>
          <tr className="align-bottom">
            <th scope="col" className="left-0 bg-card font-normal text-muted sm:sticky sm:min-w-80">
              Metric
            </th>
            {entries.map(({ version }) => (
              <th key={version.reference} scope="col" className="font-medium whitespace-nowrap">
                <VersionLink to={version.reference} />{' '}
                {several && version.reference === baseline.version.reference && (
                  <Badge>baseline</Badge>
                )}
                <span className="block text-xs font-normal text-muted">
                  {version.selfReported ? 'self-reported' : version.method}
                </span>
              </th>
            ))}
            {seedGroups.map(({ versions }) => (
              <th key={versions[0]!.reference} scope="col" className="min-w-36 font-medium">
                Mean ± sd
                <span className="block text-xs font-normal text-muted">
                  {versions.map(({ reference }) => reference).join(', ')}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        {sections.map(({ title, rows }) => (
          <tbody key={title}>
            <tr className="bg-page">
              <th scope="rowgroup" className="left-0 bg-page font-semibold sm:sticky">
                {title}
              </th>
              {rows[0]!.cells.map(({ score }, i) => (
                <td key={i} className="text-xs whitespace-nowrap text-muted">
                  {score && `by ${score}`}
                </td>
              ))}
              {seedGroups.length > 0 && <td aria-hidden colSpan={seedGroups.length} />}
            </tr>
            {rows.map((row) => (
              <MetricRow
                key={row.name}
                row={row}
                reasons={reasons}
                differences={differencesOf(differences, title, row.name)}
              />
            ))}
          </tbody>
        ))}
      </Frame>
      {reasons.length > 0 && (
        <ol className="list-inside list-decimal text-xs text-muted">
          {reasons.map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
        </ol>
      )}
    </Card>
  );
}

function MetricRow({
  row,
  reasons,
  differences,
}: {
  row: Row;
  reasons: string[];
  differences: Difference[] | undefined;
}): ReactNode {
  return (
    <tr className="align-top">
      <th scope="row" className="left-0 min-w-36 bg-card font-normal sm:sticky">
        {row.title}{' '}
        <span className="text-xs whitespace-nowrap text-muted sm:ml-1">
          {whichIsBetter(row.better)}
        </span>
        {!isShift(row.name) && <span className="block text-xs text-muted">{row.description}</span>}
      </th>
      {row.cells.map((cell, i) => (
        <td key={i} className="whitespace-nowrap">
          {formatValue(cell.value)}{' '}
          <span className="text-xs text-muted max-sm:block" title={cell.reason ?? undefined}>
            {cell.reason === null
              ? formatInterval(cell)
              : `note ${reasons.indexOf(cell.reason) + 1}`}
          </span>
          <Gap of={differences?.[i]} />
        </td>
      ))}
      {row.spreads.map(({ mean, sd }, i) => (
        <td key={i} className="whitespace-nowrap">
          {formatValue(mean)} ± {formatValue(sd)}
        </td>
      ))}
    </tr>
  );
}

function Gap({ of }: { of: Difference | undefined }): ReactNode {
  if (!of || of.value === null) return null;
  const decided = (of.verdict === 'BETTER' || of.verdict === 'WORSE') && VERDICTS[of.verdict];
  return (
    <span className="block text-xs text-muted">
      {formatDifference(of)}{' '}
      {decided && (
        <Badge tone={decided.tone}>
          {decided.mark} {decided.word}
        </Badge>
      )}
    </span>
  );
}
