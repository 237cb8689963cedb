import { count, driversText, percent } from '@credence/client';
import { formatValue, type Period, type TrafficSummary } from '@credence/contracts';

import { table } from './output.ts';

export { departureText, verdictsText } from '@credence/client';

const BAR_WIDTH = 20;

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
      count(each.rows),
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
