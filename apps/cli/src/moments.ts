import { InvalidArgumentError } from 'commander';
import { z } from 'zod';

/** As `parseMoment`, but a date alone means the start of that day. */
export const parseStart = (text: string): string =>
  parseMoment(z.iso.date().safeParse(text).success ? `${text}T00:00:00.000` : text);

/** An ISO 8601 time, which is local unless it names a zone. A date alone means the end of that day. */
export function parseMoment(text: string): string {
  const whole = z.iso.date().safeParse(text).success
    ? `${text}T23:59:59.999`
    : text.replace(' ', 'T');
  // A time given to the second or the minute includes all of it, so that one printed in a history finds its move.
  const full = whole
    .replace(/(T\d\d:\d\d)(?![:\d])/, '$1:59')
    .replace(/(T\d\d:\d\d:\d\d)(?![.\d])/, '$1.999');
  if (z.iso.datetime({ offset: true, local: true }).safeParse(full).success)
    return new Date(full).toISOString();
  throw new InvalidArgumentError('Give a date or a time, such as 2027-01-31 or 2027-01-31T14:00Z.');
}
