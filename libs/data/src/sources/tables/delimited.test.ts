import { gzipSync } from 'node:zlib';

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { ingest, refusal, rowsOf, valuesOf } from '../../../../../test/support/files.ts';
import { patients } from '../../../../../test/support/tables.ts';

const contentsOf = async (table) => ({
  columns: table.profile.columns.map(({ type, role, missing }) => [type, role, missing]),
  classes: table.profile.classes,
  rows: await rowsOf(table),
});

const firstColumn = async (lines) =>
  (await valuesOf(await ingest(lines.join('\n')))).map(({ c0 }) => c0);

const clean = patients(60);
const [header, ...body] = clean.trim().split('\n');
const replaceLine = (number, text) =>
  clean
    .split('\n')
    .with(number - 1, text)
    .join('\n');

describe('a file as people save it gives the clean result', async () => {
  const expected = await contentsOf(await ingest(clean, { label: '5' }));

  test.each(
    Object.entries({
      'byte-order mark': `\uFEFF${clean}`,
      'mixed line ends': clean.replaceAll('well\n', 'well\r\n'),
      'a line of spaces': [header, ...body.slice(0, 9), '   ', ...body.slice(9)].join('\n'),
      gzip: gzipSync(clean),
      'UTF-16': Buffer.from(`\uFEFF${clean.replaceAll(',', '\t')}`, 'utf16le'),
      CRLF: clean.replaceAll('\n', '\r\n'),
      tabs: clean.replaceAll(',', '\t'),
      'semicolons and decimal commas': clean.replaceAll(',', ';').replaceAll('.', ','),
      'quoted decimal commas': clean.replaceAll(/(\d+)\.(\d+)/g, '"$1,$2"'),
      'spaces around cells': clean.replaceAll(',', ' , '),
      'a title': `Patients, by ward\n\n${clean}`,
      'a ruled line of comment marks': `${'# '.repeat(60)}\n\n${clean}`,
      'a padded title': `Patients,,,,\nExported,2027,,,\n,,,,\n${clean}`,
      'no header': body.join('\n'),
      'a title and no header': `Patients\n${body.join('\n')}`,
      '? for missing': clean.replaceAll(',,', ',?,'),
      'NA for missing': clean.replaceAll(',,', ',NA,'),
      'a dash for missing': clean.replaceAll(',,', ',-,'),
      'blank rows': [header, '', ...body.slice(0, 9), ',,,,', '', ...body.slice(9), '', ''].join(
        '\n',
      ),
      'rows reversed': [header, ...body.toReversed()].join('\n'),
    }),
  )('%s', async (_, content) => {
    expect(await contentsOf(await ingest(content, { label: '5' }))).toEqual(expected);
  });
});

describe('numbers', () => {
  test.each([
    [
      ['1,234.5', '2,000', '−3', '1e3'],
      [1234.5, 2000, -3, 1000],
    ],
    [
      ['1.234,5', '2.000', '0,5'],
      [1234.5, 2000, 0.5],
    ],
    [
      ['1 234,5', '7'],
      [1234.5, 7],
    ],
    [
      ['1.234', '2.5'],
      [1.234, 2.5],
    ],
  ])('%j', async (cells, values) => {
    expect(await firstColumn(['x;y', ...cells.map((cell) => `${cell};a`)])).toEqual(values);
  });

  test('other columns settle what 1,234 means', async () => {
    expect(await firstColumn(['x;y', '1,234;0,5'])).toEqual([1.234]);
    expect(await firstColumn(['x;y', '1,234;0.5'])).toEqual([1234]);
  });

  test('a few values with a word among them are categories', async () => {
    expect(await firstColumn(['rooms,y', '1,a', '2,b', '3+,a'])).toEqual(['1', '2', '3+']);
  });
});

describe('a type is right even if the rows that settle it come late', () => {
  // More cells than the first sample holds, in few columns, as each adds to the planning of queries.
  const late = async (usual, last, columns = 12) => {
    const rest = ',1'.repeat(columns - 1);
    const names = Array.from({ length: columns }, (_, i) => `x${i}`).join();
    const rows = Array(240_000 / columns).fill(usual + rest);
    return (await firstColumn([names, ...rows, last + rest])).slice(-2);
  };

  test('in a wide table', async () => {
    expect(await late('7', 'word', 400)).toEqual(['7', 'word']);
  });

  test.each([
    ['', 'word', [null, 'word']],
    ['7', '"1,5"', [7, 1.5]],
    ['7', ' NaN ', [7, null]],
    ['7', 'word', ['7', 'word']],
    ['plain', ' café ', ['plain', 'café']],
    ['01/02/2027', '13/02/2027', ['2027-02-01', '2027-02-13']],
    ['01/02/2027', '02/13/2027', ['2027-01-02', '2027-02-13']],
  ])('%j then %j', async (usual, last, expected) => {
    expect(await late(usual, last)).toEqual(expected);
  });
});

test.each([
  '2027-01-31',
  '2027/1/31',
  '31/01/2027',
  '1/31/27',
  '31.01.2027',
  '31 Jan 2027',
  '"January 31, 2027"',
  '2027-01-31T01:00:00+01:00',
])('the date %s is understood', async (date) => {
  expect(await firstColumn(['day,x', `${date},1`])).toEqual(['2027-01-31']);
});

test('spellings of a class are one class, named by the commonest', async () => {
  const { profile } = await ingest(clean.replace('well', 'WELL').replace('well', 'well.'), {
    label: 'state',
  });
  expect(profile.classes).toEqual([
    { name: 'ill', rows: 20 },
    { name: 'well', rows: 40 },
  ]);
});

test('any number and any text survive being written and read', async () => {
  const number = fc.double({ min: -1e30, max: 1e30, noNaN: true }).map((value) => value + 0);
  const text = fc
    .string({ unit: fc.constantFrom(...'a,;|\t"\'\n é=%'.split('')) })
    .map((inner) => `x${inner}x`);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(number, text), { minLength: 1 }),
      fc.constantFrom(',', ';', '\t'),
      async (rows, separator) => {
        const lines = rows.map(([x, words]) => `${x}${separator}"${words.replaceAll('"', '""')}"`);
        const table = await ingest([`x${separator}it's "words"`, ...lines].join('\n'));
        expect((await valuesOf(table)).map(Object.values)).toEqual(rows);
      },
    ),
    { numRuns: 30 },
  );
});

describe('what cannot be read is refused with its cause', () => {
  test.each([
    ['an empty file', '', 'The file is empty.'],
    ['only blank lines', '\n \n', 'The file is empty.'],
    ['only a header', header, 'a header but no rows'],
    [
      'a field too few, early',
      replaceLine(3, '1,2,north,ill'),
      'Line 3 ("1,2,north,ill") has 4 fields, but the table has 5',
    ],
    ['a field too few, late', `${patients(5000)}1,2,north,ill\n`, 'Line 5002 '],
    ['a field too few, with no header', ['1,2,north,ill', ...body].join('\n'), 'Line 1 '],
    [
      'a field too many',
      replaceLine(9, '1,2,3,4,north,ill'),
      'Line 9 ("1,2,3,4,north,ill") has too many fields',
    ],
    ['an open quote', replaceLine(50, '1,2,3,"north,ill'), 'Line 50 '],
    [
      'a word among numbers',
      `${patients(5000)}old,2,3,north,ill\n`,
      'Column "age" looks numeric, but "old" is not a plain number',
    ],
    ['currency', clean.replaceAll(/^\d/gm, '$$$&'), 'Column "age" looks numeric, but "$'],
    ['mixed decimal marks', 'x;state\n1.5;a\n2,5;b', 'mixes decimal marks, as in "1.5" and "2,5"'],
    ['an ambiguous comma', 'x;state\n1,234;a\n5;b', 'whose comma may mark decimals or thousands'],
    [
      'a huge number',
      replaceLine(4, '1e999,2,3,north,ill'),
      'Column "age" has a number that is not finite',
    ],
    ['Latin-1', Buffer.from(clean.replace('north', 'nörth'), 'latin1'), 'not UTF-8 text'],
    ['UTF-16 with no mark', Buffer.from(clean, 'utf16le'), 'not UTF-8 text'],
    [
      'a row of totals',
      `ward,age,state\nnorth,1,a\nsouth,2,b\nTotal,3,a`,
      'ends with a row named "Total"',
    ],
    [
      'words for many of the numbers',
      clean.replaceAll(/^4\d\.\d/gm, 'unknown'),
      '"unknown" is not a plain number',
    ],
    ['a repeated name', clean.replace('sugar', 'age'), 'Two columns are named "age"'],
    ['too many columns', '1,'.repeat(5000), 'past the limit of 4,096 columns'],
    [
      'no such label',
      clean.replace('state', 'status'),
      'no column "state" for --label. The columns are "age", "pressure"',
    ],
    ['one class', clean.replaceAll('ill', 'well'), 'Label "state" has only one class, "well"'],
    ['a missing label', replaceLine(5, '1,2,3,north,NA'), 'missing in 1 row, first in data row 4'],
    [
      'a class in two spellings',
      replaceLine(5, '1,2,3,north,Ill'),
      '"ill", "Ill", which differ only in case',
    ],
  ])('%s', async (_, content, message) => {
    const label = String(content).startsWith('1,2') ? '5' : 'state';
    await expect(ingest(content, { label })).rejects.toMatchObject(refusal(message));
  });
});
