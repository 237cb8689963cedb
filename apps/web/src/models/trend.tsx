import { formatEstimate, type VersionRowFragment } from '@credence/client';
import { dot, line, ruleX } from '@observablehq/plot';
import type { ReactNode } from 'react';

import { Chart } from '../charts/chart.tsx';
import { colourOf, GREY } from '../charts/colours.ts';
import type { MetricDefinition } from '../runs/choices.ts';
import { whichIsBetter } from '../ui/text.ts';

export function Trend({
  metric,
  versions,
  onRemove,
}: {
  metric: MetricDefinition;
  versions: VersionRowFragment[];
  onRemove: () => void;
}): ReactNode {
  const points = versions.toReversed().flatMap(({ reference, number, trainedOn, metrics }) =>
    metrics
      .filter(({ name, value }) => name === metric.name && value !== null)
      .map((each) => ({
        ...each,
        number,
        rows: trainedOn?.reference ?? reference,
        colour: colourOf(reference),
        title: `${reference}: ${formatEstimate(each)}`,
      })),
  );
  const caption = (
    <>
      <span className="font-medium">{metric.title}</span>{' '}
      <span className="text-xs text-muted">{whichIsBetter(metric.better)}</span>
      <button
        type="button"
        aria-label={`Remove ${metric.title}`}
        className="size-6 text-muted hover:text-ink"
        onClick={onRemove}
      >
        ×
      </button>
      <span className="block min-h-8 text-xs text-muted">{metric.description}</span>
    </>
  );
  const marks = [
    line(points, { x: 'number', y: 'value', z: 'rows', stroke: GREY, strokeOpacity: 0.5 }),
    ruleX(points, { x: 'number', y1: 'low', y2: 'high', stroke: 'colour', strokeWidth: 2 }),
    dot(points, { x: 'number', y: 'value', fill: 'colour', r: 4, title: 'title' }),
  ];
  const x = {
    label: 'Version',
    inset: 16,
    tickFormat: (number: number) => (Number.isInteger(number) ? `@${number}` : ''),
    ticks: Math.min(6, points.length),
  };
  return (
    <Chart
      label={`${metric.title} across versions`}
      caption={caption}
      options={{
        height: 200,
        x,
        y: { label: metric.title, nice: true, ticks: 4 },
        color: { type: 'identity' },
        marks,
      }}
    />
  );
}
