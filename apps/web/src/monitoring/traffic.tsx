import { departureText, type Period, type PeriodFactsFragment } from '@credence/client';
import { dot, line, rectY, ruleX, ruleY, utcInterval } from '@observablehq/plot';
import type { ReactNode } from 'react';

import { Chart } from '../charts/chart.tsx';
import { colourAt, colourOf, VERDICT_COLOURS } from '../charts/colours.ts';

type Point = PeriodFactsFragment & { version?: string | null };

/** Or one period's bar would fill the chart. */
const FEWEST_PERIODS = 12;

/** The verdicts' shares, and each score, over time. */
export function Traffic({ period, series }: { period: Period; series: Point[] }): ReactNode {
  const at = ({ start }: Point): Date => new Date(start);
  const interval = utcInterval(period === 'week' ? 'monday' : period);
  const end = interval.offset(at(series.at(-1)!));
  const domain = [Math.min(+at(series[0]!), +interval.offset(end, -FEWEST_PERIODS)), end];
  const x = { type: 'utc', label: `Time (UTC), by ${period}`, ticks: 4, domain } as const;
  // Holders that share a period share its bar.
  const totals = Map.groupBy(series, ({ start }) => start);
  const shares = (['unfamiliar', 'ambiguous'] as const).flatMap((verdict) =>
    series.map((each) => ({
      at: at(each),
      colour: VERDICT_COLOURS[verdict],
      share:
        ((each[verdict] ?? 0) * each.rows) /
        totals.get(each.start)!.reduce((sum, { rows }) => sum + rows, 0),
      title: `${each.start.slice(0, 16).replace('T', ' ')}: ${departureText(each)}`,
    })),
  );
  const names = [...new Set(series.flatMap(({ scores }) => scores.map(({ name }) => name)))];
  return (
    <div className="space-y-4">
      <Chart
        label="Verdicts over time"
        legend={[
          ...(['unfamiliar', 'ambiguous'] as const).map((label) => ({
            label,
            colour: VERDICT_COLOURS[label],
          })),
          { label: 'calibrated rate of unfamiliar', colour: 'currentColor', dash: '3 3' },
        ]}
        options={{
          height: 220,
          x,
          y: { label: 'Share of rows', tickFormat: '~%', nice: true },
          color: { type: 'identity' },
          marks: [
            rectY(shares, {
              x: 'at',
              y: 'share',
              fill: 'colour',
              interval,
              title: 'title',
            }),
            ruleY([0]),
            ruleY([series.at(-1)?.expected], { strokeDasharray: '3 3' }),
          ],
        }}
      />
      <div className="charts">
        {names.map((name) => {
          const points = series.flatMap((each) =>
            each.scores
              .filter((score) => score.name === name)
              .map(({ mean, sd }) => ({
                at: at(each),
                mean,
                low: mean - sd,
                high: mean + sd,
                colour: each.version ? colourOf(each.version) : colourAt(0),
              })),
          );
          const marks = [
            ruleX(points, {
              x: 'at',
              y1: 'low',
              y2: 'high',
              stroke: 'colour',
              strokeOpacity: 0.35,
            }),
            line(points, { x: 'at', y: 'mean', stroke: 'colour' }),
            dot(points, { x: 'at', y: 'mean', fill: 'colour', r: 2 }),
          ];
          return (
            <Chart
              key={name}
              label={`${name} over time`}
              caption={<span className="font-medium">{name}</span>}
              options={{
                height: 180,
                x: { ...x, inset: 6, ticks: 3 },
                y: { label: 'Mean ± sd', ticks: 4, tickFormat: '~r' },
                color: { type: 'identity' },
                marks,
              }}
            />
          );
        })}
      </div>
    </div>
  );
}
