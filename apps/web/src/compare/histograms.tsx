import { rectY, ruleY } from '@observablehq/plot';
import { useState, type ReactNode } from 'react';

import { Chart } from '../charts/chart.tsx';
import { colourOf, GREY } from '../charts/colours.ts';
import { Picker } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { VersionLink } from '../ui/links.tsx';
import type { Drawn } from './curves.tsx';

/** A chart for each version, because scores of different versions share no scale. */
export function Histograms({ entries }: { entries: Drawn }): ReactNode {
  const [picked, pick] = useState('');
  const sets = [
    ...new Set(entries.flatMap(({ curves }) => curves.histograms.map(({ ood }) => ood))),
  ];
  if (sets.length === 0) return null;
  const ood = sets.includes(picked) ? picked : sets[0]!;
  return (
    <Card
      title="Scores, familiar and not"
      hint={`Grey is the familiar rows, and colour is ${ood}. The further right the colour lies, the better.`}
      actions={<Picker label="OOD set" of={sets} value={ood} onPick={pick} />}
    >
      <div className="charts">
        {entries.map((entry) => (
          <Histogram key={entry.version.reference} ood={ood} entry={entry} />
        ))}
      </div>
    </Card>
  );
}

function Histogram({
  ood,
  entry: { version, curves },
}: {
  ood: string;
  entry: Drawn[number];
}): ReactNode {
  const histogram = curves.histograms.find(
    (each) => each.ood === ood && each.score === version.manifest.oodScore,
  );
  if (!histogram)
    return (
      <p className="text-muted">
        <VersionLink to={version.reference} /> was not evaluated on this set.
      </p>
    );
  const { score, logarithmic, edges, inDistribution, outOfDistribution } = histogram;
  const colour = colourOf(version.reference);
  const bins = { x1: edges.slice(0, -1), x2: edges.slice(1), fillOpacity: 0.6 };
  return (
    <Chart
      label={`${version.reference}: ${score} on familiar rows and on ${ood}`}
      caption={<VersionLink to={version.reference} />}
      legend={[
        { label: 'familiar', colour: GREY },
        { label: ood, colour },
      ]}
      options={{
        height: 200,
        x: {
          label: score,
          type: logarithmic ? 'log' : 'linear',
          ticks: 4,
          tickFormat: logarithmic ? '~r' : undefined,
        },
        y: { label: 'Share of rows', ticks: 4, tickFormat: '~%' },
        marks: [
          rectY(inDistribution, { ...bins, y: inDistribution, fill: GREY }),
          rectY(outOfDistribution, { ...bins, y: outOfDistribution, fill: colour }),
          ruleY([0]),
        ],
      }}
    />
  );
}
