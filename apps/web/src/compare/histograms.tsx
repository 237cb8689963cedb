import { rectY, ruleY } from '@observablehq/plot';
import type { ReactNode } from 'react';

import { Chart } from './chart.tsx';
import { colourAt, Swatch, type Entry } from './versions.tsx';

const FAMILIAR = '#8d8d96';

/** A chart for each version, because scores of different versions share no scale. */
export function Histograms({ ood, entries }: { ood: string; entries: Entry[] }): ReactNode {
  return (
    <section className="card p-4">
      <h2 className="font-semibold">Scores on {ood}</h2>
      <p className="mb-4 text-sm text-muted">
        Grey is the familiar rows, and colour is {ood}. The further right the colour lies, the
        better.
      </p>
      <div className="grid grid-cols-[repeat(auto-fit,minmax(17rem,1fr))] gap-6">
        {entries.map((entry, i) => (
          <figure key={entry.version.reference} className="min-w-0">
            <figcaption className="mb-1 text-sm">
              <Swatch colour={colourAt(i)}>
                {entry.version.reference} <span className="text-muted">{entry.version.method}</span>
              </Swatch>
            </figcaption>
            <Histogram ood={ood} entry={entry} colour={colourAt(i)} />
          </figure>
        ))}
      </div>
    </section>
  );
}

function Histogram({
  ood,
  entry: { version, curves },
  colour,
}: {
  ood: string;
  entry: Entry;
  colour: string;
}): ReactNode {
  const histogram = curves.histograms.find(
    (each) => each.ood === ood && each.score === version.manifest.oodScore,
  );
  if (!histogram) return <p className="text-sm text-muted">Not evaluated on this set.</p>;
  const { score, logarithmic, edges, inDistribution, outOfDistribution } = histogram;
  const bins = { x1: edges.slice(0, -1), x2: edges.slice(1), fillOpacity: 0.6 };
  return (
    <Chart
      label={`${version.reference}: ${score} on familiar rows and on ${ood}`}
      options={{
        height: 200,
        x: {
          label: score,
          type: logarithmic ? 'log' : 'linear',
          ticks: 4,
          tickFormat: logarithmic ? '~g' : undefined,
        },
        y: { label: 'Share of rows', ticks: 4, tickFormat: '~%', grid: true },
        marks: [
          rectY(inDistribution, { ...bins, y: inDistribution, fill: FAMILIAR }),
          rectY(outOfDistribution, { ...bins, y: outOfDistribution, fill: colour }),
          ruleY([0]),
        ],
      }}
    />
  );
}
