'use client';

import { ComparisonWithCurvesDocument, rowNoun } from '@credence/client';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';

import { useProject, useQuery } from '../shell/api.ts';
import { Notice } from '../shell/notice.tsx';
import { Pending } from '../shell/states.tsx';
import { Depths } from './depths.tsx';
import { Examples } from './examples.tsx';
import { Histograms } from './histograms.tsx';
import { MetricTable } from './metric-table.tsx';
import { RiskCoverage } from './risk-coverage.tsx';
import { Verdicts } from './verdicts.tsx';

export function ComparePage(): ReactNode {
  const query = useSearchParams();
  const versions = query.getAll('v');
  const { data, error } = useQuery(ComparisonWithCurvesDocument, {
    project: useProject(),
    versions,
    baseline: query.get('baseline'),
    dataset: query.get('dataset'),
    split: (['test', 'all'] as const).find((split) => split === query.get('split')),
  });
  if (versions.length === 0)
    return <Notice title="Nothing to compare">Tick some versions on the Models page.</Notice>;
  if (!data) return <Pending error={error} />;

  const { dataset, task, split, rows, warnings, entries, sections } = data.comparison;
  return (
    <div className="space-y-6">
      <div>
        <h1 className="text-2xl font-semibold tracking-tight break-words">
          {entries.map(({ version }) => version.reference).join(' vs ')}
        </h1>
        <p className="mt-1 text-sm text-muted">
          On {rows.toLocaleString('en-US')}{' '}
          {split === 'test' ? `test ${rowNoun(task)}s` : `${rowNoun(task)}s, from every split,`} of{' '}
          {dataset?.reference ?? 'the reported predictions'}
        </p>
      </div>
      {warnings.map((warning) => (
        <p key={warning} role="alert" className="card border-l-4 border-l-amber-500 p-4 text-sm">
          {warning}
        </p>
      ))}
      <Verdicts comparison={data.comparison} />
      <Examples entries={entries} />
      <Depths entries={entries} />
      <RiskCoverage entries={entries} task={task} />
      {sections.map(({ ood }) => ood && <Histograms key={ood} ood={ood} entries={entries} />)}
      <MetricTable entries={entries} sections={sections} />
    </div>
  );
}
