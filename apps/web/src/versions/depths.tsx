import { depthSeries, type DepthValuesFragment } from '@credence/client';
import { line, ruleX } from '@observablehq/plot';
import type { ReactNode } from 'react';

import { Chart, Legend } from '../charts/chart.tsx';
import { colourAt, strokeOf } from '../charts/colours.ts';
import { Card } from '../ui/layout.tsx';

/** For a version that came from a sweep. */
export function Depths({ of: depths }: { of: DepthValuesFragment[] }): ReactNode {
  const series = depthSeries(depths);
  if (series.length === 0) return null;
  const scores = [...new Set(series.flatMap(({ lines }) => lines.map(({ score }) => score)))];
  const legend = scores.map((label, i) => ({ label, colour: colourAt(i) }));
  const chosen = depths.findIndex((depth) => depth.chosen) + 1;
  const x = depths.map((_, i) => i + 1);
  return (
    <Card
      title="Quality by depth"
      hint={`Each score at ${depths.map(({ layer }, i) => `(${i + 1}) ${layer}`).join(', ')}. The version keeps (${chosen}), which did best on the validation rows. Arrows point to better.`}
    >
      <Legend of={legend} />
      <div className="charts">
        {series.map(({ title, lines }) => (
          <Chart
            key={title}
            label={`${title} by depth`}
            caption=""
            legend={legend}
            options={{
              height: 200,
              x: { label: 'Depth', ticks: x, tickFormat: 'd', inset: 12 },
              y: { label: title, ticks: 4, nice: true },
              marks: [
                ruleX([chosen], { strokeDasharray: '3 3' }),
                ...lines.map(({ score, values: y }) =>
                  line(y, { x, y, marker: 'dot', ...strokeOf(legend[scores.indexOf(score)]!) }),
                ),
              ],
            }}
          />
        ))}
      </div>
    </Card>
  );
}
