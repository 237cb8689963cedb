import { areaY, dot, line } from '@observablehq/plot';
import type { ReactNode } from 'react';

import { Chart } from '../charts/chart.tsx';
import { colourOf, GREY, VERDICT_COLOURS } from '../charts/colours.ts';
import { Card } from '../ui/layout.tsx';
import { count } from '../ui/text.ts';

const MOST_ROWS = 500;

export function Bands({
  version,
  band,
}: {
  version: string;
  band: Record<'label' | 'prediction' | 'low' | 'high', number[]>;
}): ReactNode {
  const step = Math.ceil(band.label.length / MOST_ROWS);
  const rows = band.label
    .map((label, i) => ({
      label,
      prediction: band.prediction[i]!,
      low: band.low[i]!,
      high: band.high[i]!,
    }))
    .toSorted((a, b) => a.prediction - b.prediction)
    .filter((_, i) => i % step === 0)
    .map((row, i) => ({
      ...row,
      place: 1 + i * step,
      colour: row.low <= row.label && row.label <= row.high ? GREY : VERDICT_COLOURS.unfamiliar,
    }));
  const colour = colourOf(version);
  return (
    <Card
      title="Predictions and their bands"
      hint={`The band is each row's conformal interval. Narrower is better, as long as few truths fall outside it.${step > 1 ? ` One row in ${count(step)} is shown.` : ''}`}
    >
      <Chart
        label="Predictions and their bands"
        legend={[
          { label: 'prediction and interval', colour },
          { label: 'truth inside', colour: GREY },
          { label: 'truth outside', colour: VERDICT_COLOURS.unfamiliar },
        ]}
        options={{
          height: 320,
          x: { label: 'Rows, in the order of their predictions' },
          y: { label: 'Value', nice: true },
          color: { type: 'identity' },
          marks: [
            areaY(rows, {
              x: 'place',
              y1: 'low',
              y2: 'high',
              fill: colour,
              fillOpacity: 0.2,
              curve: 'step',
            }),
            line(rows, { x: 'place', y: 'prediction', stroke: colour, strokeWidth: 2 }),
            dot(rows, { x: 'place', y: 'label', r: 2.5, fill: 'colour' }),
          ],
        }}
      />
    </Card>
  );
}
