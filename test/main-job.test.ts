import { hash } from 'node:crypto';
import { mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { afterAll, describe, expect, test } from 'vitest';

import { flat } from './support/images.ts';
import { Sandbox } from './support/platform.ts';
import { patients } from './support/tables.ts';

const box = new Sandbox();
afterAll(() => box[Symbol.asyncDispose]());
await box.start();

const query = async (text) => (await box.json('query', text)).data;
const csv = patients(1000);
const added = await box.json(
  'dataset',
  'add',
  'patients',
  box.write('my patients.csv', csv),
  '--label',
  'state',
);
await box.json('dataset', 'add', 'far', box.write('far.csv', patients(100, { shift: 1 })));
await box.json(
  'dataset',
  'add',
  'narrow',
  box.write('narrow.csv', 'age,pressure,ward\n1,2,north\n'),
);
const first = await box.json('train', 'patients', '--model', 'risk', '--ood', 'far');
const second = await box.json(
  'train',
  'patients',
  '--model',
  'risk',
  '--method',
  'softmax',
  '--ood',
  'far',
  '--set',
  'hidden=16,8',
);

test('dataset add describes the file', () => {
  expect(added).toMatchObject({
    dataset: 'patients@1',
    rows: 1000,
    classes: ['ill', 'well'],
    sha256: hash('sha256', csv),
    features: [
      { name: 'age', type: 'number', missing: 0 },
      { name: 'pressure', type: 'number', missing: 50 },
      { name: 'sugar', type: 'number', missing: 0 },
      { name: 'ward', type: 'text', missing: 0 },
    ],
    warnings: [],
  });
});

test('train gives numbered versions with their metrics', () => {
  expect([first.version, second.version]).toEqual(['risk@1', 'risk@2']);
  const metric = first.metrics.find(
    ({ name, score }) => name === 'ood_auroc' && score === 'distributional',
  );
  expect(Object.keys(metric)).toEqual(['name', 'score', 'ood', 'value', 'low', 'high', 'reason']);
  expect(metric).toMatchObject({ ood: 'far@1', reason: null });
  expect(metric.low).toBeGreaterThan(0.7);
  // Surely better than always guessing the larger class.
  for (const { metrics } of [first, second])
    expect(metrics.find(({ name }) => name === 'accuracy').low).toBeGreaterThan(2 / 3);
});

test('a run records its options, device, software and history', async () => {
  const { run } = await query(
    `{ run(id: "${second.run}") { options device software history { epoch } } }`,
  );
  expect(run).toMatchObject({
    options: { hidden: [16, 8] },
    device: expect.stringMatching(/^(cpu|cuda)/),
    software: { tensorflow: '2.19.1' },
  });
  expect(run.history.length).toBeGreaterThan(10);
  expect(run.history.map(({ epoch }) => epoch)).toEqual(run.history.map((_, i) => i + 1));
});

test('compare sets the versions side by side', async () => {
  const { versions } = await box.json('compare', 'risk@1', 'risk');
  expect(versions).toMatchObject(
    [first, second].map(({ version, metrics }) => ({ version, metrics })),
  );
  const { stdout } = await box.run('compare', 'risk@1', 'risk@2');
  expect(stdout).toMatch(/Detecting far@1 +by novelty +by entropy/);
  expect(stdout).toMatch(
    new RegExp(
      `accuracy ↑ +${first.metrics[0].value.toFixed(4)} \\[.*\\] +${second.metrics[0].value.toFixed(4)}`,
    ),
  );
});

test('evaluating a stored version repeats its figures, and counts the rows that it was fitted on', async () => {
  expect((await box.json('evaluate', 'risk@1', 'patients', '--ood', 'far')).metrics).toEqual(
    first.metrics,
  );
  expect(await box.json('evaluate', 'risk@1', 'patients', '--split', 'all')).toMatchObject({
    rows: 1000,
    fittedRows: added.splits.train + added.splits.validation,
  });
});

test('a search picks options on the validation split, then trains each seed with them', async () => {
  const search = ['--search', 'learningRate=1e-6/0.01/1e30', '--set', 'epochs=3', '--seeds', '2'];
  const { versions, trials, metrics } = await box.json(
    'train',
    'patients',
    '--model',
    'tuned',
    '--method',
    'softmax',
    ...search,
  );
  expect(trials).toMatchObject([
    { chosen: false },
    { chosen: true },
    { chosen: false, value: null },
  ]);
  const compared = (await box.json('compare', ...versions)).versions;
  const [a, b] = compared.map(
    (version) => version.metrics.find(({ name }) => name === 'nll').value,
  );
  expect(metrics.find(({ name }) => name === 'nll')).toMatchObject({
    seeds: 2,
    mean: expect.closeTo((a + b) / 2, 9),
    sd: expect.closeTo(Math.abs(a - b) / Math.SQRT2, 9),
  });
});

test("a post-hoc score makes a new version with its base's predictions, at the rate that was asked for", async () => {
  const made = await box.json(
    'train',
    'patients',
    '--model',
    'near',
    '--method',
    'knn',
    '--base',
    'risk@2',
    '--false-alarm-rate',
    '0.3',
  );
  expect(made.metrics.slice(0, 6)).toEqual(second.metrics.slice(0, 6));
  const { score, low, high } = made.metrics.find(({ name }) => name === 'false_alarm_rate');
  expect([score, low > 0.1, high < 0.55]).toEqual(['knn', true, true]);
  expect(await query('{ modelVersion(reference: "near") { base { reference } } }')).toEqual({
    modelVersion: { base: { reference: 'risk@2' } },
  });
});

describe('bad input gets one message that names the cause, and makes nothing', () => {
  const add = ['dataset', 'add', 'bad'];
  const train = ['train', 'patients', '--model', 'bad'];

  test.each([
    [[...add, 'my patients.csv', '--label', 'nope'], 'There is no column "nope"'],
    [
      [...add, box.write('one.csv', csv.replaceAll('ill', 'well')), '--label', 'state'],
      'only one class',
    ],
    [[...add, box.write('empty.csv', '')], 'The file is empty.'],
    [[...add, 'absent.csv'], 'There is no file or folder "absent.csv"'],
    [[...train, '--set', 'nope=1'], 'has no option "nope"'],
    [[...train, '--choose-by', 'accuracy'], '--choose-by needs --search'],
    [['monitor', 'risk@staging', 'production'], 'Name one alias'],
    [[...train, '--frobnicate'], "unknown option '--frobnicate'"],
    [[...train, '--ood', 'narrow'], 'narrow@1 lacks a column that the model reads: "sugar"'],
    [[...train, '--set', 'learningRate=1e30'], 'Training diverged'],
    [[...train, '--set', 'architecture=cnn'], 'reads images, and this dataset is a table'],
    [[...train, '--project', 'nope'], 'no role in a project named "nope"'],
    [['compare', 'risk@1', 'risk@9'], 'There is no risk@9'],
  ])('%j', async (args, message) => {
    const { status, stdout, stderr } = await box.run(...args, '--json');
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    const lines = stderr
      .trim()
      .split('\n')
      .filter((line) => !line.startsWith('bad: '));
    expect(lines).toEqual([expect.stringContaining(message)]);
    const filter = '(filter: { nameContains: "bad" }) { totalCount }';
    expect(await query(`{ datasets${filter} models${filter} }`)).toEqual({
      datasets: { totalCount: 0 },
      models: { totalCount: 0 },
    });
  });
});

test('a folder of images is the same version whatever its clutter and dates, and can be previewed', async () => {
  for (const [i, name] of ['cat/1.png', 'cat/2.png', 'dog/1.png', 'dog/2.png'].entries()) {
    mkdirSync(dirname(join(box.folder, 'pets', name)), { recursive: true });
    writeFileSync(join(box.folder, 'pets', name), await flat([i, 0, 0]).png().toBuffer());
  }
  const pets = await box.json('dataset', 'add', 'pets', 'pets');
  expect(pets).toMatchObject({
    dataset: 'pets@1',
    rows: 4,
    classes: ['cat', 'dog'],
    images: { width: 4, height: 4, channels: 3 },
  });
  box.write('pets/.DS_Store', 'clutter');
  utimesSync(join(box.folder, 'pets/cat/1.png'), 0, 0);
  expect(await box.json('dataset', 'add', 'pets', 'pets/')).toMatchObject({
    dataset: 'pets@1',
    sha256: pets.sha256,
  });

  const { datasetVersion } = await query(
    '{ datasetVersion(reference: "pets") { profile { sampleRows images { thumbnails } } } }',
  );
  expect(datasetVersion.profile.sampleRows[0]).toEqual(['cat/1.png', 'cat']);
  expect(datasetVersion.profile.images.thumbnails).toHaveLength(4);
  expect(
    (await box.json('dataset', 'add', 'sharpen', 'pets/cat', '--task', 'super-resolution')).task,
  ).toBe('super-resolution');
});

test('the home is private', () => {
  expect(['.', 'secrets.json'].map((path) => statSync(join(box.home, path)).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
});

test('a second platform is refused the same home', async () => {
  expect(await box.run('up')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already running'),
  });
});
