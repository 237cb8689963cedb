import { formatValue, plural, type Period, type TrafficSummary } from '@credence/contracts';

import { table } from './output.ts';

const BAR_WIDTH = 20;

type Unfamiliarity = Pick<
  TrafficSummary,
  'rows' | 'unfamiliar' | 'expected' | 'departure' | 'drivers'
>;

const percent = (share: number | null): string =>
  share === null ? '–' : `${(100 * share).toFixed(1)}%`;

const driversText = ({ departure, drivers }: Unfamiliarity): string =>
  departure === 'above'
    ? drivers.map(({ name, share }) => `${name} ${Math.round(100 * share)}%`).join(', ')
    : '';

export function departureText(found: Unfamiliarity): string {
  const { rows, unfamiliar, expected, departure } = found;
  const drivers = driversText(found);
  return `${percent(unfamiliar)} of ${plural(rows, 'row')} were unfamiliar, ${departure ?? 'in line with'} the calibrated ${percent(expected)}.${drivers && ` Most to blame: ${drivers}.`}`;
}

export const verdictsText = ({ accept, ambiguous, unfamiliar }: TrafficSummary): string =>
  accept === null
    ? ''
    : `${percent(accept)} accept, ${percent(ambiguous)} ambiguous, ${percent(unfamiliar)} unfamiliar.`;

const SHOWN_OF_TIME: Record<Period, number> = {
  minute: 16,
  hour: 16,
  day: 10,
  week: 10,
  month: 7,
  year: 4,
};

/** A line for each period, with its mean scores. */
export function seriesText(
  period: Period,
  series: (TrafficSummary & { start: string; version?: string | null })[],
): string {
  const scores = [...new Set(series.flatMap((each) => each.scores.map(({ name }) => name)))];
  const versioned = series.some(({ version }) => version);
  return table([
    [
      `${period[0]!.toUpperCase()}${period.slice(1)} (UTC)`,
      ...(versioned ? ['Version'] : []),
      'Rows',
      ...scores,
      'Ambiguous',
      'Unfamiliar',
      '',
      'Departure',
    ],
    ...series.map((each) => [
      each.start.slice(0, SHOWN_OF_TIME[period]).replace('T', ' '),
      ...(versioned ? [each.version!] : []),
      each.rows.toLocaleString('en-US'),
      ...scores.map((name) =>
        formatValue(each.scores.find((score) => score.name === name)?.mean ?? null),
      ),
      percent(each.ambiguous),
      percent(each.unfamiliar),
      '█'.repeat(Math.round(BAR_WIDTH * (each.unfamiliar ?? 0))),
      [each.departure, driversText(each)].filter(Boolean).join(': '),
    ]),
  ]);
}
