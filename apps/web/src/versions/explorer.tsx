import type { PointsQueryVariables } from '@credence/client';
import { useMemo, useState, type ReactNode } from 'react';

import { Scatter, type Box } from '../charts/scatter.tsx';
import { Check, Picker } from '../ui/form.tsx';
import { count, plural } from '../ui/text.ts';
import { choose, layersOf, ORDERS, SHOWN, type PointSet } from './points.ts';
import { regionsOf } from './regions.ts';
import { Selected } from './selected.tsx';
import type { Thresholds, Version } from './version.ts';

interface Props {
  version: Version;
  rows: PointsQueryVariables;
  sets: PointSet[];
  thresholds: Thresholds;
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
