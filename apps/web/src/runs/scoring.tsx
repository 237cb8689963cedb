import { departureText, verdictsText, type ScoringFactsFragment } from '@credence/client';
import type { ReactNode } from 'react';

import { Traffic } from '../monitoring/traffic.tsx';
import { Card } from '../ui/layout.tsx';
import { Problem, Warnings } from '../ui/states.tsx';
import { count, plural } from '../ui/text.ts';

export function Scoring({ of: scoring }: { of: ScoringFactsFragment }): ReactNode {
  const { overall, badRows, faults, period, series } = scoring;
  return (
    <Card
      title="Results"
      hint={`${plural(overall.rows, 'row')} scored. ${verdictsText(overall)} The results are kept for 7 days.`}
      actions={
        <a className="button-main" href={scoring.resultsPath} download>
          Save the results
        </a>
      }
    >
      <Warnings
        of={[
          ...scoring.warnings,
          ...(overall.departure === 'above' ? [departureText(overall)] : []),
        ]}
      />
      {badRows > 0 && (
        <Problem>
          {[
            `${count(badRows)} could not be scored.`,
            ...faults.map(({ row, message }) => `Row ${row}: ${message}`),
          ].join('\n')}
        </Problem>
      )}
      {period && series.length > 0 && <Traffic period={period} series={series} />}
    </Card>
  );
}
