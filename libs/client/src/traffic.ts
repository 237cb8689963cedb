import { percent, plural } from './format.ts';
import type { TrafficFactsFragment } from './generated/operations.ts';

type Unfamiliarity = Pick<
  TrafficFactsFragment,
  'rows' | 'unfamiliar' | 'expected' | 'departure' | 'drivers'
>;

export const driversText = ({ departure, drivers }: Unfamiliarity): string =>
  departure === 'above'
    ? drivers.map(({ name, share }) => `${name} ${percent(share, 0)}`).join(', ')
    : '';

export function departureText(found: Unfamiliarity): string {
  const { rows, unfamiliar, expected, departure } = found;
  const drivers = driversText(found);
  return `${percent(unfamiliar)} of ${plural(rows, 'row')} were unfamiliar, ${departure ?? 'in line with'} the calibrated ${percent(expected)}.${drivers && ` Most to blame: ${drivers}.`}`;
}

export const verdictsText = ({
  accept,
  ambiguous,
  unfamiliar,
}: Pick<TrafficFactsFragment, 'accept' | 'ambiguous' | 'unfamiliar'>): string =>
  accept === null
    ? ''
    : `${percent(accept)} accept, ${percent(ambiguous)} ambiguous, ${percent(unfamiliar)} unfamiliar.`;
