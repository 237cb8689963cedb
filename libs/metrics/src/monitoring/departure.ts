import type { Departure, Standing, Tally, TrafficSummary } from '@credence/contracts';

import { wilson } from '../intervals.ts';

export type Calibrated = Standing['calibrated'];

/** In standard errors. Traffic is tested again and again, so chance must hardly ever pass one test. */
const WIDTH = 4;
/** Fewer rows may be one input, sent a few times. */
const FEWEST_ROWS = 20;
const MOST_DRIVERS = 3;

function rangeOf({ unfamiliar, rows }: Calibrated): { low: number; high: number } {
  const { low, high } = wilson(unfamiliar / rows, rows, WIDTH);
  return { low: low!, high: high! };
}

const hasVerdicts = ({ accept, ambiguous, unfamiliar }: Tally): boolean =>
  accept + ambiguous + unfamiliar > 0;

/** Whether the share of unfamiliar rows is further from the calibration rows' than the chance in both explains. */
export function departureOf(tally: Tally, calibrated: Calibrated): Departure | null {
  if (tally.rows < FEWEST_ROWS || !hasVerdicts(tally)) return null;
  const [seen, expected] = [rangeOf(tally), rangeOf(calibrated)];
  if (seen.low > expected.high) return 'above';
  return seen.high < expected.low ? 'below' : null;
}

/** Stricter than having no departure, so that a share near the line does not cross it back and forth. */
export function isUsual({ unfamiliar, rows }: Tally, calibrated: Calibrated): boolean {
  const { low, high } = rangeOf(calibrated);
  return unfamiliar / rows >= low && unfamiliar / rows <= high;
}

export function summaryOf(tally: Tally, calibrated: Calibrated): TrafficSummary {
  const { rows, sums, squares, blame } = tally;
  const shareOf = (count: number, of = rows): number | null =>
    hasVerdicts(tally) ? count / of : null;
  const drivers = Object.entries(blame)
    .map(([name, sum]) => ({ name, share: sum / tally.unfamiliar }))
    .toSorted((a, b) => b.share - a.share);
  return {
    rows,
    accept: shareOf(tally.accept),
    ambiguous: shareOf(tally.ambiguous),
    unfamiliar: shareOf(tally.unfamiliar),
    expected: shareOf(calibrated.unfamiliar, calibrated.rows),
    departure: departureOf(tally, calibrated),
    // Every column has some share, so those far behind the first are left out.
    drivers: drivers.slice(0, MOST_DRIVERS).filter(({ share }) => share > drivers[0]!.share / 5),
    scores: Object.keys(sums)
      .toSorted()
      .map((name) => {
        const mean = sums[name]! / rows;
        return { name, mean, sd: Math.sqrt(Math.max(0, squares[name]! / rows - mean ** 2)) };
      }),
  };
}
