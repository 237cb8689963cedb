import { InvalidArgumentError } from 'commander';
import { z } from 'zod';

/** An ISO 8601 time, which is local unless it names a zone. What it leaves out is taken from `usual`. */
function parseTime(text: string, usual: string): string {
  const timed = z.iso.date().safeParse(text).success ? `${text}T${usual}` : text.replace(' ', 'T');
  const full = timed.replace(
    /(?<=T)\d\d:\d\d(:\d\d)?(?![:.\d])/,
    (given) => given + usual.slice(given.length),
  );
  if (z.iso.datetime({ offset: true, local: true }).safeParse(full).success)
    return new Date(full).toISOString();
  throw new InvalidArgumentError('Give a date or a time, such as 2027-01-31 or 2027-01-31T14:00Z.');
}

/** The start of the day, minute or second that it names. */
export const parseStart = (text: string): string => parseTime(text, '00:00:00.000');

/** The end of it, so that a time printed in a history finds its move. */
export const parseMoment = (text: string): string => parseTime(text, '23:59:59.999');
