import type { PredictQuery } from '@credence/client';
import type { ReactNode } from 'react';

import type { Cells } from '../datasets/contents.ts';
import { Status } from '../ui/badge.tsx';
import { Bars } from '../ui/meter.tsx';
import { percent, rounded } from '../ui/text.ts';
import type { Example } from './version.ts';

export type Answer = PredictQuery['predict']['answers'][number];
type Shown = Partial<Example>;

const MOST_COLUMNS = 5;

/** What an answer adds to a sample. With none, its first cells are shown. */
export function explained(answer: Answer | undefined, cells: Cells): Shown {
  const values = new Map(cells);
  const shares = answer?.explanation
    ? Object.entries(answer.explanation).toSorted(([, a], [, b]) => b - a)
    : cells.map(([name]) => [name, NaN] as const);
  return {
    columns: shares
      .slice(0, MOST_COLUMNS)
      .map(([name, share]) => ({ name, share, value: values.get(name) ?? null })),
    heatMap: answer?.heatMap ?? null,
    reconstructions: answer?.reconstructions ?? [],
  };
}

/** A number that a program wrote may have 17 digits. */
const brief = (cell: string): string =>
  /^-?\d+\.\d{8,}$/.test(cell) ? String(Number(Number(cell).toPrecision(7))) : cell;

function answerText({ prediction, probability, interval, label }: Shown): string {
  if (!prediction) return '';
  return [
    `Predicts ${probability ? `${prediction} at ${percent(probability, 0)}` : rounded(Number(prediction))}`,
    interval && `, from ${rounded(interval.low)} to ${rounded(interval.high)}`,
    label && `; the truth is ${label}`,
  ]
    .filter(Boolean)
    .join('');
}

export function SampleCard({ of: sample }: { of: Shown }): ReactNode {
  const {
    title,
    verdict,
    picture,
    heatMap,
    maps = [],
    reconstructions = [],
    columns = [],
  } = sample;
  const pictures = [
    { name: 'input', picture },
    { name: 'doubt', picture: heatMap },
    ...maps,
    ...reconstructions.map((each) => ({ ...each, name: `as ${each.class}` })),
  ].filter((each) => each.picture);
  const cell = ({ name, value }: (typeof columns)[number]): ReactNode => (
    <>
      {name} <span className="text-muted">{value === null ? 'missing' : brief(value)}</span>
    </>
  );
  return (
    <figure className="min-w-0">
      <figcaption className="mb-2">
        <span className="mr-2 font-medium">{title}</span>
        {verdict && <Status of={verdict} />}
        <span className="block text-muted">{answerText(sample)}</span>
      </figcaption>
      <div
        className={`grid gap-1.5 ${maps.length > 0 ? 'grid-cols-3 sm:grid-cols-6' : 'grid-cols-5'}`}
      >
        {pictures.map(({ name, picture: source }) => (
          <div key={name} className="min-w-0">
            <img src={source!} alt={name} className="w-full rounded [image-rendering:pixelated]" />
            <div aria-hidden className="truncate text-center text-xs text-muted">
              {name}
            </div>
          </div>
        ))}
      </div>
      {Number.isNaN(columns[0]?.share) ? (
        columns.map((each) => (
          <p key={each.name} className="truncate">
            {cell(each)}
          </p>
        ))
      ) : (
        <Bars of={columns.map((each) => [cell(each), each.share, percent(each.share, 0)])} />
      )}
    </figure>
  );
}
