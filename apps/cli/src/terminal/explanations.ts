import { formatValue } from '@credence/client';

import { table } from './output.ts';

interface Measured {
  name: string;
  score: string | null;
  value: number | null;
}

/** Every explanation of one version beside chance. Empty if it has none. */
export function explanationsText(metrics: Measured[]): string {
  const measured = metrics.filter(({ name }) => name.startsWith('explanation_'));
  const rows = [...Map.groupBy(measured, ({ name }) => name)];
  if (rows.length === 0) return '';
  return table([
    ['Each explanation', ...rows[0]![1].map(({ score }) => score!)],
    ...rows.map(([name, cells]) => [`  ${name}`, ...cells.map(({ value }) => formatValue(value))]),
  ]);
}
