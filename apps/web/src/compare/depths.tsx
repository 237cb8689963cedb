import { depthSeries, type DepthSeries } from '@credence/client';
import { dot, line, ruleX } from '@observablehq/plot';
import type { ReactNode } from 'react';

import { Chart } from './chart.tsx';
import { colourAt, Swatch, type Entry } from './versions.tsx';

/** A section for each version that came from a sweep. */
export function Depths({ entries }: { entries: Entry[] }): ReactNode {
  return entries.map(({ version, depths }) => {
    const series = depthSeries(depths);
    if (series.length === 0) return null;
    const scores = [...new Set(series.flatMap(({ lines }) => lines.map(({ score }) => score)))];
    const chosen = depths.findIndex((depth) => depth.chosen) + 1;
    return (
      <section key={version.reference} className="card p-4">
        <h2 className="font-semibold">{version.reference} by depth</h2>
        <p className="mb-3 text-sm break-words text-muted">
          Each score&apos;s quality at{' '}
          {depths.map(({ layer }, i) => `(${i + 1}) ${layer}`).join(', ')}. The version keeps (
          {chosen}), which did best on the validation rows.
        </p>
        <div className="mb-2 flex flex-wrap gap-x-5 gap-y-1 text-sm">
          {scores.map((score, i) => (
            <Swatch key={score} colour={colourAt(i)}>
              {score}
            </Swatch>
          ))}
        </div>
        <div className="grid grid-cols-[repeat(auto-fit,minmax(17rem,1fr))] gap-6">
          {series.map((each) => (
            <DepthChart key={each.title} series={each} scores={scores} chosen={chosen} />
          ))}
        </div>
      </section>
    );
  });
}

interface ChartProps {
  series: DepthSeries;
  scores: string[];
  chosen: number;
}

function DepthChart({ series: { title, lines }, scores, chosen }: ChartProps): ReactNode {
  const x = lines[0]!.values.map((_, i) => i + 1);
  const marks = lines.flatMap(({ score, values: y }) => {
    const colour = colourAt(scores.indexOf(score));
    return [line(y, { x, y, stroke: colour, strokeWidth: 2 }), dot(y, { x, y, fill: colour })];
  });
  return (
    <Chart
      label={`${title} by depth`}
      options={{
        height: 200,
        x: { label: 'Depth', ticks: x, tickFormat: 'd', inset: 12 },
        y: { label: title, labelArrow: 'none', ticks: 4, nice: true, grid: true },
        marks: [ruleX([chosen], { strokeDasharray: '3 3' }), ...marks],
      }}
    />
  );
}
