export { isShift } from '@credence/contracts/shifts';
export {
  asText,
  formatEstimate,
  formatInterval,
  formatPercent,
  formatValue,
  plural,
} from '@credence/contracts/format';

import type { MetricValueFragment, Task } from './generated/operations.ts';

export interface ComparisonAddress {
  project: string;
  versions: string[];
  baseline?: string | null | undefined;
  dataset?: string | null | undefined;
  split?: string | null | undefined;
}

export const count = (value: number): string => value.toLocaleString('en-US');

export const percent = (share: number | null | undefined, digits = 1): string =>
  typeof share === 'number' ? `${(100 * share).toFixed(digits)}%` : '–';

/** What a task's datasets count. */
export const rowNoun = (task: Task): string => (task === 'super_resolution' ? 'image' : 'row');

/** The dashboard's page for a comparison. */
export function comparePath({
  project,
  versions,
  baseline,
  dataset,
  split,
}: ComparisonAddress): string {
  const query = new URLSearchParams();
  for (const version of versions) query.append('v', version);
  if (baseline) query.set('baseline', baseline);
  if (dataset) query.set('dataset', dataset);
  if (split) query.set('split', split);
  if (project !== 'default') query.set('project', project);
  return `/compare/?${query.toString().replaceAll('%40', '@')}`;
}

/** The distinct reasons for a missing value or interval, in order, so that cells can cite them by number. */
export const reasonsOf = (cells: Pick<MetricValueFragment, 'reason'>[]): string[] => [
  ...new Set(cells.flatMap(({ reason }) => reason ?? [])),
];
