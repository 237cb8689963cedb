import { line, ruleY } from '@observablehq/plot';
import type { ReactNode } from 'react';

import { Chart } from './chart.tsx';
import { colourAt, Swatch, type Entry } from './versions.tsx';

export function RiskCoverage({ entries }: { entries: Entry[] }): ReactNode {
  const curves = entries.map(({ version, curves: { riskCoverage } }) =>
    riskCoverage.find(({ score }) => score === version.manifest.errorScore)!,
  );
  const highest = Math.max(0.01, ...curves.flatMap(({ risk }) => risk));
  const lines = curves.map(({ coverage, risk }, i) =>
    line(risk, { x: coverage, y: risk, stroke: colourAt(i), strokeWidth: 2 }),
  );
  return (
    <section className="card p-4">
      <h2 className="font-semibold">Risk and coverage</h2>
      <p className="mb-3 text-sm text-muted">
        The error rate if a version answers only the rows that it is surest of. Lower is better.
      </p>
      <div className="mb-2 flex flex-wrap gap-x-5 gap-y-1 text-sm">
        {entries.map(({ version }, i) => (
          <Swatch key={version.reference} colour={colourAt(i)}>
            {version.reference}
          </Swatch>
        ))}
      </div>
      <Chart
        label="Risk-coverage curves"
        options={{
          height: 280,
          x: { label: 'Rows answered', domain: [0, 1], tickFormat: '.0%' },
          y: {
            label: 'Error rate',
            domain: [0, highest],
            nice: true,
            grid: true,
            ticks: 5,
            tickFormat: '.1%',
          },
          marks: [ruleY([0]), ...lines],
        }}
      />
    </section>
  );
}
