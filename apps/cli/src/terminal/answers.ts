import { formatPercent, formatValue } from '@credence/contracts';

import type { ResultRow } from '../scoring/rows.ts';
import { table } from './output.ts';

const MOST_BLAMED = 2;

const numberText = (value: number): string => String(Number(value.toPrecision(5)));

function predictionText({ prediction, probabilities }: ResultRow): string {
  if (typeof prediction === 'number') return numberText(prediction);
  return probabilities ? `${prediction} (${formatValue(probabilities[prediction!]!)})` : 'an image';
}

const blameText = (explanation: Record<string, number>): string =>
  Object.entries(explanation)
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, MOST_BLAMED)
    .map(([name, share]) => `${name} ${formatPercent(Number(share.toFixed(2)))}`)
    .join(', ');

/** A line for each row, with the columns that any of them has. */
export function answersText(rows: ResultRow[]): string {
  const scores = Object.keys(rows.find((each) => each.scores)?.scores ?? {});
  const columns: [string, (row: ResultRow) => string | null | undefined][] = [
    ['Row', ({ row }) => String(row)],
    ['Id', ({ id }) => id],
    ['Prediction', (row) => (row.error ? null : predictionText(row))],
    ['Verdict', ({ verdict }) => verdict],
    ['Set', ({ conformalSet }) => conformalSet && `{${conformalSet.join(', ')}}`],
    [
      'Interval',
      ({ interval }) => interval && `[${numberText(interval.low)}, ${numberText(interval.high)}]`,
    ],
    ...scores.map((name): (typeof columns)[number] => [
      name,
      (row) => row.scores && formatValue(row.scores[name]!),
    ]),
    ['Most to blame', ({ explanation }) => explanation && blameText(explanation)],
    ['Error', ({ error }) => error],
  ];
  const used = columns.filter(([, cellOf]) => rows.some(cellOf));
  return table([
    used.map(([title]) => title),
    ...rows.map((row) => used.map(([, cellOf]) => cellOf(row) ?? '')),
  ]);
}
