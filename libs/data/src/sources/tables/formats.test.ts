import { existsSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';

import { ingest, refusal, rowsOf, scratchPath, zip } from '../../../../../test/support/files.ts';
import { patients } from '../../../../../test/support/tables.ts';
import { openDatabase } from '../../index.ts';

const clean = patients(60);
const [header, ...rows] = clean
  .trim()
  .split('\n')
  .map((line) => line.split(',').map((cell) => (cell === '' ? null : Number(cell) || cell)));
const records = rows.map((cells) => Object.fromEntries(cells.map((cell, i) => [header[i], cell])));
const workbook = (sheets) =>
  writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

async function parquet(select, json = records) {
  using db = await openDatabase();
  const path = scratchPath();
  const shape =
    '[{"age":"DECIMAL(5,1)","pressure":"FLOAT","sugar":"DOUBLE","ward":"VARCHAR","state":"VARCHAR"}]';
  await db.query(`CREATE TABLE t AS SELECT unnest(from_json(?, '${shape}'), recursive := true)`, [
    JSON.stringify(json),
  ]);
  await db.query(`COPY (${select}) TO ? (FORMAT parquet)`, [path]);
  return readFileSync(path);
}

describe('every format gives the dataset that the CSV file gives', async () => {
  const read = async (content, options = {}) => {
    const table = await ingest(content, { label: 'state', ...options });
    return [table.profile.columns, await rowsOf(table)];
  };
  const expected = await read(clean);
  const lines = records
    .map((record) => JSON.stringify(record, (_, value) => value ?? undefined))
    .join('\n');

  test.each(
    Object.entries({
      Parquet: await parquet('FROM t'),
      "Parquet with pandas's index": await parquet(
        'SELECT *, row_number() OVER () AS __index_level_0__ FROM t',
      ),
      JSON: JSON.stringify(records, null, 2),
      'JSON with a byte-order mark': `\uFEFF${JSON.stringify(records)}`,
      'JSON Lines with absent keys, gzipped': gzipSync(lines),
      xlsx: await workbook({ data: [header, ...rows] }),
      'xlsx with a title and a sheet of notes': await workbook({
        notes: [['Made up']],
        data: [['Patients'], [null], header, ...rows],
      }),
      'a zip with one table': zip({
        'export/patients.csv': clean,
        '__MACOSX/export/._patients.csv': 'x',
        'README.md': 'x',
      }),
    }),
  )('%s', async (_, content) => {
    expect(await read(content)).toEqual(expected);
  });

  test('a workbook with two tables needs --sheet', async () => {
    const content = await workbook({ old: [header, ...rows.slice(30)], new: [header, ...rows] });
    await expect(read(content)).rejects.toMatchObject(
      refusal('Several sheets hold tables: "old", "new"'),
    );
    expect(await read(content, { sheet: 'new' })).toEqual(expected);
  });
});

describe('what cannot be read is refused with its cause', async () => {
  const zeros = new Uint8Array(300 * 2 ** 20);
  const outside = scratchPath();
  const flipped = zip({ 'a.csv': clean });
  // The checksum in the central directory.
  flipped[Buffer.from(flipped).lastIndexOf('PK\x01\x02') + 16] ^= 1;

  test.each([
    ['nested JSON', JSON.stringify({ data: records }), 'Column "data" holds nested values'],
    ['JSON that is cut between rows', JSON.stringify(records).slice(0, -1), 'is cut short'],
    ['JSON under a comment', `// export\n${JSON.stringify(records)}`, 'cannot be read as JSON'],
    ['JSON Lines that is cut in a row', '{"a":1}\n{"a":', 'cannot be read as JSON'],
    [
      'Parquet that is cut short',
      (await parquet('FROM t')).subarray(0, 500),
      'cannot be read as Parquet',
    ],
    [
      'a list in Parquet',
      await parquet('SELECT [age] AS ages, state FROM t'),
      'Column "ages" holds nested values',
    ],
    ['an old workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'old .xls format'],
    [
      'gzip that is cut short',
      gzipSync(clean).subarray(0, 200),
      'The gzip file cannot be unpacked',
    ],
    [
      'a zip that is cut short',
      zip({ 'a.csv': clean }).subarray(0, 200),
      'The zip file cannot be unpacked',
    ],
    ['a damaged zip', flipped, 'its checksum is wrong'],
    ['gzip that expands too far', gzipSync(zeros), 'unpacked size is past the limit'],
    ['a zip that expands too far', zip({ 'a.csv': zeros }), 'unpacked size is past the limit'],
    [
      'a zip that climbs out of its folder',
      zip({ [`../../../..${outside}`]: clean }),
      'invalid relative path',
    ],
    ['an empty zip', zip({}), 'is empty'],
    [
      'several tables',
      zip({ 'a.csv': clean, 'b.csv': clean }),
      'There are several tables: "a.csv", "b.csv"',
    ],
    [
      'a test file with no labels',
      zip({ 'train.csv': clean, 'test.csv': 'age,pressure,sugar,ward\n1,2,3,north' }),
      '"test.csv" lacks "state"',
    ],
  ])('%s', async (_, content, message) => {
    const error = await ingest(content).catch((thrown) => thrown);
    expect(error).toMatchObject(refusal(message));
    expect(error.message).not.toMatch(/credence-duckdb|it's-\w+\/\d+["']/);
    expect(existsSync(outside)).toBe(false);
  });
});
