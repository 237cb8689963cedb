import { expect, test } from 'vitest';

import { parseMoment, parseStart } from './moments.ts';

test('a moment is the end of the day, minute or second that it names', () => {
  expect(
    ['2027-01-31T14:00Z', '2027-01-31 14:00:05+01:00', '2027-01-31T14:00:05.250Z'].map(parseMoment),
  ).toEqual(['2027-01-31T14:00:59.999Z', '2027-01-31T13:00:05.999Z', '2027-01-31T14:00:05.250Z']);
  expect(parseMoment('2027-01-31')).toBe(new Date(2027, 0, 31, 23, 59, 59, 999).toISOString());
});

test('a start is the beginning of the day, minute or second that it names', () => {
  expect(['2027-01-31T14:00Z', '2027-01-31 14:00:05+01:00'].map(parseStart)).toEqual([
    '2027-01-31T14:00:00.000Z',
    '2027-01-31T13:00:05.000Z',
  ]);
  expect(parseStart('2027-01-31')).toBe(new Date(2027, 0, 31).toISOString());
});

test.each(['yesterday', '01/02/2027', '2027-02-30', '1'])('%s is refused', (text) => {
  expect(() => parseMoment(text)).toThrow('Give a date or a time');
});
