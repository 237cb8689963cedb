import { featuresOf } from '@credence/contracts';
import { expect, test } from 'vitest';

import { ingest } from '../../../../test/support/files.ts';

const table = (header, row) =>
  [header, ...Array.from({ length: 60 }, (_, i) => row(i, (i * 37) % 60).join())].join('\n');
const features = ({ profile }) => featuresOf(profile).map(({ name }) => name);

const leaky = table('patient_id,row,site,day,rate,verdict,x,y,z,high', (i, j) => [
  1000 + 7 * i,
  i,
  'a',
  `2027-01-${10 + (i % 9)}`,
  j / 25,
  j > 25 ? 'yes' : 'no',
  i % 7,
  i % 4,
  i % 11,
  Number(j > 25),
]);

test.each([
  ['', (i) => 3 * i + (i % 2), false],
  ['Unnamed: 0', (i) => 3 * i + (i % 2), false],
  ['n', (i) => i + Math.floor(i / 9), false],
  ['dose', (i) => 2 * i, true],
  ['', (i) => 1000 * i + (i % 7), true],
])('whole numbers with gaps under the header "%s", as %s', async (name, valueOf, isFeature) => {
  const file = table(`${name},x,y,high`, (i, j) => [valueOf(i), i % 7, i % 4, Number(j > 25)]);
  expect(features(await ingest(file, { label: 'high' }))).toHaveLength(isFeature ? 3 : 2);
});

test('ids, constants, dates and columns that restate the label are left out and reported', async () => {
  const ingested = await ingest(leaky, { label: 'high' });
  expect(features(ingested)).toEqual(['x', 'y', 'z']);
  expect(
    ingested.profile.warnings
      .filter((warning) => warning.startsWith('Left'))
      .map((warning) => warning.split('. ')[0]),
  ).toEqual([
    'Left out "patient_id": it looks like an id',
    'Left out "row": it looks like an id',
    'Left out "site": it is constant',
    'Left out "day": it holds dates, which would be read as categories',
    'Left out "rate": it restates the label',
    'Left out "verdict": it restates the label',
  ]);
});

test('--keep brings a column back, and --drop takes a name or a position', async () => {
  expect(
    features(await ingest(leaky, { label: 'high', keep: ['rate'], drop: ['x', '8'] })),
  ).toEqual(['rate', 'z']);
  await expect(ingest(leaky, { label: 'high', drop: ['high'] })).rejects.toThrow(
    'cannot be both dropped and used',
  );
  await expect(
    ingest(leaky, { label: 'high', drop: ['x', 'y', 'z', 'rate', 'verdict'] }),
  ).rejects.toThrow('No column is left to learn from');
});

test('classes that every column separates are an easy task, not a leak', async () => {
  const easy = table('x,y,class', (i, j) => [(i % 2) * 100 + j / 7, (i % 2) * 50 - j / 9, i % 2]);
  const ingested = await ingest(easy, { label: 'class' });
  expect(features(ingested)).toEqual(['x', 'y']);
  expect(ingested.profile.warnings).toEqual([
    expect.stringContaining('the task is easy or they leak it'),
  ]);
});

test.each([
  ['whole numbers with 30 values', (j) => j % 30, null, 'classification'],
  ['whole numbers with 31 values', (j) => j % 31, null, 'regression'],
  ['fractions', (j) => (j % 2) + 0.5, null, 'regression'],
  ['fractions, when asked', (j) => (j % 2) + 0.5, 'classification', 'classification'],
])('the task of %s', async (_, label, task, expected) => {
  const { profile } = await ingest(
    table('x,y', (i, j) => [i % 7, label(j)]),
    { label: 'y', task },
  );
  expect(profile.task).toBe(expected);
});

test('the profile has ranges, distributions and sample rows', async () => {
  const { profile } = await ingest('x,colour\n0,red\n1,red\n19,blue\n20,\n,red');
  expect(profile.columns).toMatchObject([
    {
      type: 'number',
      missing: 1,
      min: 0,
      max: 20,
      histogram: [0.25, 0.25, ...Array.from({ length: 17 }, () => 0), 0.5],
    },
    {
      type: 'text',
      missing: 1,
      commonest: [
        { value: 'red', share: 0.75 },
        { value: 'blue', share: 0.25 },
      ],
    },
  ]);
  expect(profile.sampleRows.slice(-2)).toEqual([
    ['20', null],
    [null, 'red'],
  ]);
});

test('a column with too many categories is refused', async () => {
  const rows = Array.from({ length: 240_000 }, (_, i) => `w${i >> 1}`);
  await expect(ingest(['word', ...rows].join('\n'))).rejects.toThrow(
    'past the limit of 100,000 categories',
  );
});

test('numeric classes are in numeric order, however they are spelled', async () => {
  const { profile } = await ingest(
    table('x,y', (i) => [i % 7, ['10', '2.0', '2'][i % 3]]),
    { label: 'y' },
  );
  expect(profile.classes).toEqual([
    { name: '2', rows: 40 },
    { name: '10', rows: 20 },
  ]);
});
