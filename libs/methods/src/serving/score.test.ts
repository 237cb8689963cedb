import { gzipSync } from 'node:zlib';

import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';

import { ingest, refusal } from '../../../../test/support/files.ts';
import { asked, recordsOf, scored, trained, withIds } from '../../../../test/support/serving.ts';
import { patients } from '../../../../test/support/tables.ts';

// Names that a spreadsheet would run, that differ only in case, or that look like a missing number.
const odd = (csv) =>
  csv.replaceAll(',ill', ',=A').replaceAll(',well', ',=a').replaceAll('south', 'None');
const bundle = await trained(
  await ingest(odd(patients(3000)), { label: 'state', keep: ['state'] }),
);
const csv = odd(withIds(patients(30)));
const clean = (await scored(bundle, csv)).rows;
const HEAD = 'age,pressure,sugar,ward';

test.each(
  Object.entries({
    'semicolons, decimal commas and a mark': `\uFEFF${csv.replaceAll(',', ';').replaceAll('.', ',')}`,
    'a title and blank lines': `Ward round\n\n${csv.replace('\n005', '\n\n,,,,,\n005')}\n\n`,
    'columns in another order and case': [
      'WARD,id,sugar,Age,pressure',
      ...recordsOf(csv).map((row) => [row.ward, row.id, row.sugar, row.age, row.pressure].join()),
    ].join('\r\n'),
    'NA for missing': csv.replaceAll(',,', ',NA,'),
    'JSON in gzip': gzipSync(JSON.stringify(recordsOf(csv))),
  }),
)('a file with %s gives what the clean one does', async (_, content) => {
  expect((await scored(bundle, content)).rows).toEqual(clean);
});

test('a row has the same answer alone as among others', async () => {
  const [head, ...lines] = csv.split('\n');
  for (const row of [lines.findIndex((line) => line.includes('None')), 7])
    expect((await scored(bundle, `${head}\n${lines[row]}`)).rows).toEqual([
      { ...clean[row], row: 1 },
    ]);
});

test('the three formats agree, keep the order across batches, and CSV holds no formula', async () => {
  const many = odd(withIds(patients(5000))).replace('\n001,', '\n@one,');
  const [json, parquet, lines] = await Promise.all(
    ['json', 'parquet', 'csv'].map(
      async (format) => (await scored(bundle, many, { format, explain: true })).rows,
    ),
  );
  expect(json.map(({ id }) => id)).toEqual(recordsOf(many).map(({ id }) => id));
  expect(parquet).toEqual(
    json.map(
      ({ row, id, prediction, verdict, conformalSet, probabilities, scores, explanation }) => ({
        row: BigInt(row),
        id,
        prediction,
        verdict,
        conformal_set: conformalSet,
        'p_=A#1': probabilities['=A'],
        'p_=a': probabilities['=a'],
        ...Object.fromEntries(
          Object.entries(scores).map(([name, value]) => [
            `score_${name}`,
            expect.closeTo(value, 12),
          ]),
        ),
        ...Object.fromEntries(
          Object.entries(explanation).map(([name, value]) => [`blame_${name}`, value]),
        ),
        version: 'm@1',
        error: null,
      }),
    ),
  );
  expect(lines).toHaveLength(5001);
  expect(lines[1]).toMatch(/^1,'@one,'=[Aa],/);
  expect(lines.filter((line) => /(^|,)"?[=@]/.test(line))).toEqual([]);
});

test('CSV has the numbers of JSON to seven digits, quotes what needs it, and leaves a bad row empty', async () => {
  const content = `id,${HEAD}\n"a,""b""\nc",45,115,5,north\n-1+2,50,high,5,north\n`;
  const [[good], lines] = await Promise.all(
    ['json', 'csv'].map(async (format) => (await scored(bundle, content, { format })).rows),
  );
  const [first, second] = parse(lines.join('\n'), { columns: true });
  expect(first).toMatchObject({
    row: '1',
    id: 'a,"b"\nc',
    prediction: `'${good.prediction}`,
    verdict: good.verdict,
    conformal_set: good.conformalSet.map((name) => `'${name}`).join('|'),
    version: 'm@1',
    error: '',
  });
  expect(Number(first.score_novelty)).toBe(Number(good.scores.novelty.toPrecision(7)));
  expect(Object.entries(second).filter(([, cell]) => cell)).toEqual([
    ['row', '2'],
    ['id', "'-1+2"],
    ['version', 'm@1'],
    ['error', 'Column "pressure" has "high", which is not a number.'],
  ]);
});

test.each(['json', 'parquet'])(
  'in %s, a bad row keeps its place and is reported by its number',
  async (format) => {
    const lines = patients(30_000)
      .split('\n')
      .map((line) => line.split(',').slice(0, 4).join());
    Object.assign(lines, {
      2: '50,high,5,north',
      3: 'NA,NA,NA,NA',
      4: '1e999,1,1,north',
      29_000: '50,120,5 mg,north',
    });
    const { rows, summary } = await scored(bundle, lines.slice(0, -1).join('\n'), { format });
    expect(summary).toMatchObject({
      rows: 30_000,
      badRows: 4,
      overall: { rows: 29_996 },
      faults: [
        { row: 2, message: 'Column "pressure" has "high", which is not a number.' },
        { row: 3, message: 'Every column that the model reads is empty.' },
        { row: 4, message: expect.stringContaining('overflowed') },
        { row: 29_000, message: expect.stringContaining('"5 mg"') },
      ],
    });
    expect(
      rows
        .filter(({ prediction }) => prediction === null)
        .map(({ row, verdict, error }) => [Number(row), verdict, error]),
    ).toEqual(summary.faults.map(({ row, message }) => [row, null, message]));
  },
);

test.each(['csv', 'parquet'])(
  'a file that is written in several parts is whole and in order, as %s',
  async (format) => {
    const { rows } = await scored(bundle, `${HEAD}\n${'45,115,5,north\n'.repeat(250_000)}`, {
      format,
    });
    const numbers =
      format === 'csv'
        ? rows.slice(1).map((line) => Number.parseInt(line))
        : rows.map(({ row }) => Number(row));
    expect([numbers.length, numbers.findIndex((number, i) => number !== i + 1)]).toEqual([
      250_000, -1,
    ]);
  },
);

test('a disk that fills midway ends the scoring with that cause', async () => {
  const content = `${HEAD}\n${'45,115,5,north\n'.repeat(50_000)}`;
  await expect(scored(bundle, content, { format: 'csv', target: '/dev/full' })).rejects.toThrow(
    'ENOSPC',
  );
});

test('a category with a NUL in it is still that category', async () => {
  const records = recordsOf(patients(6000).replaceAll('south', 'so\0uth'));
  const own = await trained(await ingest(JSON.stringify(records), { label: 'state' }), 'softmax');
  const row = { age: 45, pressure: 115, sugar: 5, ward: 'so\0uth' };
  const { rows } = await scored(own, JSON.stringify([row]));
  const { results } = await asked(own, [{ rows: [row] }]);
  expect(rows[0].scores.entropy).toBeCloseTo(results[0][0].scores.entropy, 6);
});

test('a row of nulls in JSON is still a row', async () => {
  const usual = { age: 45, pressure: 115, sugar: 5, ward: 'north' };
  expect((await scored(bundle, JSON.stringify([usual, {}, usual]))).summary.rows).toBe(3);
});

test.each([
  ['age,sugar,ward\n1,2,north', {}, 'lacks a column that the model reads: "pressure"'],
  [`${HEAD}\n1,2,3,north\n1,2,north\n1,2,3,north`, {}, 'Line 3'],
  [`${HEAD}\nold,2,3,north`, {}, 'No row could be scored. Row 1: Column "age" has "old"'],
  [`${HEAD}\n"1,234",2,3,north`, {}, '"age" has "1,234", whose comma'],
  [HEAD, {}, 'no rows'],
  [`id,${HEAD}\na,1,2,3,north\nTotal,1,2,3,`, {}, 'a summary and not a sample'],
  [`${HEAD},day\n1,2,3,north,2027-01-01\n1,2,3,north,soon`, { time: 'day' }, 'row 2 has "soon"'],
  [`${HEAD},day\n1,2,3,north,01/02/2027`, { time: 'day' }, 'day may come first or second'],
  [`${HEAD}\n1,2,3,north`, { id: 'code' }, 'no column "code" for --id'],
])('%j is refused', async (content, options, message) => {
  await expect(scored(bundle, content, options)).rejects.toMatchObject(refusal(message));
});

test('a time column gives a series, which shows when the rows changed and in which column', async () => {
  const lines = recordsOf(odd(patients(1200, { seed: 5 }))).map(
    ({ age, pressure, sugar, ward }, row) => {
      const day = 1 + (row % 3);
      return [
        age,
        pressure,
        day === 3 ? Number(sugar) + 12 : sugar,
        ward,
        row === 0 ? '' : `2027-03-0${day}`,
      ].join();
    },
  );
  const content = [`${HEAD},day`, ...lines].join('\n');
  const { summary } = await scored(bundle, content, { time: 'day' });
  expect(summary).toMatchObject({
    period: 'day',
    warnings: ['The series leaves out 1 row with no time.'],
    series: [
      { start: '2027-03-01T00:00:00.000Z', rows: 399, departure: null },
      { start: '2027-03-02T00:00:00.000Z', rows: 400, departure: null },
      { start: '2027-03-03T00:00:00.000Z', rows: 400, departure: 'above' },
    ],
  });
  expect(summary.series[2].drivers[0].name).toBe('sugar');
  expect(
    (await scored(bundle, content, { time: 'day', period: 'month' })).summary.series,
  ).toMatchObject([{ rows: 1199 }]);
});
