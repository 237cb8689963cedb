import type { ComparisonTableFragment } from '@credence/client';

import { saveCsv } from '../ui/save.ts';
import { differencesOf, type Overview } from './address.ts';

const HEADINGS =
  'version metric score ood better value low high difference difference_low difference_high adjusted_p verdict reason';

/** A line for each version and metric, whether or not the table shows it. */
export function saveMetrics(
  { sections, entries }: Overview,
  differences: ComparisonTableFragment | undefined,
): void {
  const lines = sections.flatMap(({ title, rows }) =>
    rows.flatMap((row) =>
      row.cells.map(({ name, score, ood, value, low, high, reason }, i) => {
        const gap = differencesOf(differences, title, row.name)?.[i];
        return [
          entries[i]!.version.reference,
          name,
          score,
          ood,
          row.better,
          value,
          low,
          high,
          gap?.value,
          gap?.low,
          gap?.high,
          gap?.adjustedP,
          gap?.verdict?.toLowerCase(),
          reason,
        ];
      }),
    ),
  );
  saveCsv([HEADINGS.split(' '), ...lines], 'metrics.csv');
}
