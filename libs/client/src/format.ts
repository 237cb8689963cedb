import type { MetricValueFragment, Task } from './generated/operations.ts';

/** Four decimals tell apart the small values that matter here, such as an AURC of 0.0021. A pixel's squared error needs six. */
export const formatValue = (value: number | null): string =>
  value?.toFixed(value !== 0 && Math.abs(value) < 0.001 ? 6 : 4) ?? '–';

export const formatInterval = ({ low, high }: MetricValueFragment): string =>
  low === null ? '' : `[${formatValue(low)}, ${formatValue(high)}]`;

export interface ComparisonAddress {
  project: string;
  versions: string[];
  dataset?: string | null | undefined;
  split?: string | null | undefined;
}

/** What a task's datasets count. */
export const rowNoun = (task: Task): string => (task === 'super_resolution' ? 'image' : 'row');

/** The dashboard's page for a comparison. */
export function comparePath({ project, versions, dataset, split }: ComparisonAddress): string {
  const query = new URLSearchParams();
  for (const version of versions) query.append('v', version);
  if (dataset) query.set('dataset', dataset);
  if (split) query.set('split', split);
  if (project !== 'default') query.set('project', project);
  return `/compare/?${query.toString().replaceAll('%40', '@')}`;
}

/** The distinct reasons for a missing value or interval, in order, so that cells can cite them by number. */
export const reasonsOf = (cells: MetricValueFragment[]): string[] => [
  ...new Set(cells.flatMap(({ reason }) => reason ?? [])),
];
