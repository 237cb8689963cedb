import { rowNoun, type Task } from '@credence/client';
import { line, ruleY } from '@observablehq/plot';
import type { ReactNode } from 'react';

import { Chart } from './chart.tsx';
import { colourAt, Swatch, type Entry } from './versions.tsx';

const MEAN_ERROR = { risk: 'Mean absolute error', format: '~g' };
const AXES = {
  classification: { risk: 'Error rate', format: '.1%' },
  regression: MEAN_ERROR,
  super_resolution: MEAN_ERROR,
};

export function RiskCoverage({ entries, task }: { entries: Entry[]; task: Task }): ReactNode {
  const curves = entries.map(({ version, curves: { riskCoverage } }) =>
    riskCoverage.find(({ score }) => score === version.manifest.errorScore)!,
  );
  const axes = AXES[task];
  const highest = Math.max(
    task === 'classification' ? 0.01 : 0,
    ...curves.flatMap(({ risk }) => risk),
  );
  const lines = curves.map(({ coverage, risk }, i) =>
    line(risk, { x: coverage, y: risk, stroke: colourAt(i), strokeWidth: 2 }),
  );
  return (
    <section className="card p-4">
      <h2 className="font-semibold">Risk and coverage</h2>
      <p className="mb-3 text-sm text-muted">
        The {axes.risk.toLowerCase()} if a version answers only the {rowNoun(task)}s that it is
        surest of. Lower is better.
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
          x: { label: `Share of ${rowNoun(task)}s answered`, domain: [0, 1], tickFormat: '.0%' },
          y: {
            label: axes.risk,
            domain: [0, highest],
            nice: true,
            grid: true,
            ticks: 5,
            tickFormat: axes.format,
          },
          marks: [ruleY([0]), ...lines],
        }}
      />
    </section>
  );
}
