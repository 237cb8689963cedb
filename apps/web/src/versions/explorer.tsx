import type { PointsQuery, PointsQueryVariables } from '@credence/client';
import { rect, text, type Markish } from '@observablehq/plot';
import { useMemo, useState, type ReactNode } from 'react';

import { colourAt, GREY, VERDICT_COLOURS } from '../charts/colours.ts';
import { Scatter, type Axis, type Box, type Layer } from '../charts/scatter.tsx';
import { Check, Picker } from '../ui/form.tsx';
import { count, plural } from '../ui/text.ts';
import { Selected } from './selected.tsx';
import type { Thresholds, Version } from './version.ts';

type PointSet = PointsQuery['comparison']['baseline']['analysis']['points'][number];

/** A set's name, and a position in it. */
export type Chosen = [ood: string | null, position: number];

const SHOWN = 6;
const WRONG = colourAt(5);
const OOD_COLOURS = [0, 6, 2, 4, 3].map(colourAt);

interface Props {
  version: Version;
  rows: PointsQueryVariables;
  sets: PointSet[];
  thresholds: Thresholds;
}

const valuesOf = ({ scores }: PointSet, score: string): number[] =>
  scores.find(({ name }) => name === score)!.values;

/** The evaluated rows in grey, with a classifier's mistakes over them, and then each OOD set. */
function layersOf(
  { manifest }: Version,
  sets: PointSet[],
  x: string,
  y: string,
): (Layer & { ood: string | null })[] {
  return sets.flatMap((set, i) => {
    const { ood, errors } = set;
    const all = {
      ood,
      x: valuesOf(set, x),
      y: valuesOf(set, y),
      points: [...valuesOf(set, x).keys()],
    };
    if (ood !== null)
      return { ...all, label: ood, colour: OOD_COLOURS[(i - 1) % OOD_COLOURS.length]! };
    if (manifest.task !== 'classification') return { ...all, label: 'evaluated', colour: GREY };
    return [
      {
        ...all,
        label: 'right',
        colour: GREY,
        points: all.points.filter((point) => !errors![point]),
      },
      {
        ...all,
        label: 'wrong',
        colour: WRONG,
        points: all.points.filter((point) => errors![point]),
      },
    ];
  });
}

/** Where each verdict holds, as far as these two scores can show it. */
function regionsOf(
  { errorScore, oodScore }: Version['manifest'],
  thresholds: Thresholds,
  yScore: string,
  x: Axis,
  y: Axis,
): Markish[] {
  const upright = yScore === oodScore;
  if (!thresholds || !(upright || errorScore === oodScore)) return [];
  const within = (value: number, { domain: [low, high] }: Axis): number =>
    Math.min(high, Math.max(low, value));
  const [[left, right], [bottom, top]] = [x.domain, y.domain];
  const doubtful = within(thresholds.ambiguous, x);
  const [wall, ceiling] = upright
    ? [right, within(thresholds.unfamiliar, y)]
    : [within(thresholds.unfamiliar, x), top];
  const regions = [
    { verdict: 'accept' as const, x1: left, x2: Math.min(doubtful, wall), y1: bottom, y2: ceiling },
    { verdict: 'ambiguous' as const, x1: doubtful, x2: wall, y1: bottom, y2: ceiling },
    {
      verdict: 'unfamiliar' as const,
      x1: upright ? left : wall,
      x2: right,
      y1: upright ? ceiling : bottom,
      y2: top,
    },
  ].filter(({ x1, x2, y1, y2 }) => x1 < x2 && y1 < y2);
  return regions.flatMap((region) => [
    rect([region], {
      x1: 'x1',
      x2: 'x2',
      y1: 'y1',
      y2: 'y2',
      fill: VERDICT_COLOURS[region.verdict],
      fillOpacity: 0.09,
    }),
    text([region], {
      text: 'verdict',
      // Each in the corner where points are fewest.
      ...(region.verdict === 'ambiguous'
        ? { x: 'x2', y: 'y1', textAnchor: 'end', dx: -5, dy: -10 }
        : { x: 'x1', y: 'y2', textAnchor: 'start', dx: 5, dy: 10 }),
      fontWeight: 600,
    }),
  ]);
}

export function Explorer({ version, rows, sets, thresholds }: Props): ReactNode {
  const { scores, errorScore, oodScore } = version.manifest;
  const [yScore, setYScore] = useState(
    errorScore === oodScore ? (scores.find((score) => score !== errorScore) ?? oodScore) : oodScore,
  );
  const [hidden, setHidden] = useState<string[]>([]);
  const [wanted, setWanted] = useState<Box | keyof typeof ORDERS>('the highest');
  const all = useMemo(
    () => layersOf(version, sets, errorScore, yScore),
    [version, sets, errorScore, yScore],
  );
  const layers = useMemo(() => all.filter(({ label }) => !hidden.includes(label)), [all, hidden]);
  const { chosen, total } = useMemo(() => choose(layers, wanted), [layers, wanted]);
  const regions = useMemo(
    () => regionsOf.bind(null, version.manifest, thresholds, yScore),
    [version.manifest, thresholds, yScore],
  );
  const toggle = (label: string): void =>
    setHidden(
      hidden.includes(label) ? hidden.filter((each) => each !== label) : [...hidden, label],
    );
  const box = typeof wanted === 'string' ? undefined : wanted;
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
        {all.map(({ label, colour, points }) => (
          <Check
            key={label}
            label={`${label} (${count(points.length)})`}
            style={{ accentColor: colour }}
            checked={!hidden.includes(label)}
            onChange={() => toggle(label)}
          />
        ))}
        <span className="ml-auto" />
        <Picker
          label="Upward"
          of={scores}
          value={yScore}
          onPick={(score) => {
            setYScore(score);
            setWanted('the highest');
          }}
        />
        <Picker
          label="Look at"
          of={[...Object.keys(ORDERS), ...(box ? ['the selection'] : [])]}
          value={box ? 'the selection' : (wanted as string)}
          onPick={(order) => setWanted(order as keyof typeof ORDERS)}
        />
      </div>
      <Scatter
        label={`${errorScore} against ${yScore}`}
        x={`${errorScore}: more doubt →`}
        y={`↑ ${yScore}`}
        layers={layers}
        under={regions}
        box={box}
        onBox={setWanted}
      />
      <output className="block font-medium">
        {box &&
          (total === 0
            ? 'No row is there. Drag across some points.'
            : `${plural(total, 'row')} selected${total > SHOWN ? `, of which ${SHOWN} are shown` : ''}.`)}
      </output>
      <div className="tiles-20 gap-x-8 gap-y-6">
        {Array.from(
          Map.groupBy(chosen, ([ood]) => ood),
          ([ood, own]) => (
            <Selected
              key={ood}
              version={version}
              rows={rows}
              ood={ood}
              positions={own.map(([, position]) => position)}
            />
          ),
        )}
      </div>
    </>
  );
}

/** For those who do not drag. A larger value comes first. */
const ORDERS = {
  'the highest': ({ y }: Layer, point: number) => y[point]!,
  'the most doubtful': ({ x }: Layer, point: number) => x[point]!,
  'the surest': ({ x }: Layer, point: number) => -x[point]!,
};

/** Takes from each layer in turn, so that a large one does not crowd out the others. */
function choose(
  layers: ReturnType<typeof layersOf>,
  wanted: Box | keyof typeof ORDERS,
): { chosen: Chosen[]; total: number } {
  const found = layers.map((layer) => {
    const { x, y, points } = layer;
    if (typeof wanted === 'string')
      return points.toSorted((a, b) => ORDERS[wanted](layer, b) - ORDERS[wanted](layer, a));
    return points.filter(
      (point) =>
        x[point]! >= wanted.x1 &&
        x[point]! <= wanted.x2 &&
        y[point]! >= wanted.y1 &&
        y[point]! <= wanted.y2,
    );
  });
  const chosen = Array.from({ length: SHOWN }).flatMap((_, rank) =>
    found.flatMap((points, i): Chosen[] =>
      rank < points.length ? [[layers[i]!.ood, points[rank]!]] : [],
    ),
  );
  return {
    chosen: chosen.slice(0, SHOWN),
    total: found.reduce((sum, { length }) => sum + length, 0),
  };
}
