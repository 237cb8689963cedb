import { afterAll, expect, test } from 'vitest';

import { Sandbox } from './support/platform.ts';
import { patients } from './support/tables.ts';

const box = new Sandbox();
afterAll(() => box[Symbol.asyncDispose]());
await box.start();

const file = box.write('patients.csv', patients(300));
const train = (...more) =>
  box.json('train', 'patients', '--model', 'risk', '--method', 'softmax', '--detach', ...more);
const failure = (message) => ({ status: 1, stderr: expect.stringContaining(message) });

test('a dataset that was added can be waited for, listed and shown', async () => {
  const add = ['dataset', 'add', 'patients', file, '--label', 'state'];
  const { run } = await box.json(...add, '--detach');
  expect(await box.json('run', 'wait', run)).toMatchObject({ run, dataset: 'patients@1' });
  expect(await box.json('dataset', 'list')).toMatchObject([
    { dataset: 'patients@1', task: 'classification', rows: 300 },
  ]);
  const { run: _run, ...added } = await box.json(...add);
  expect(await box.json('dataset', 'show', 'patients')).toEqual(added);
  expect(await box.run('run', 'wait', run, '--out', 'x.csv')).toMatchObject(
    failure('scores no file'),
  );
});

test('a detached group gives its versions, and a detached scoring its results', async () => {
  const { group } = await train('--seeds', '2', '--set', 'epochs=1');
  expect(await box.json('run', 'wait', group)).toEqual({ group, versions: ['risk@1', 'risk@2'] });
  const { run } = await box.json('predict', 'risk@1', file, '--detach');
  await box.json('run', 'wait', run, '--out', 'scored.csv');
  expect(box.read('scored.csv').trim().split('\n')).toHaveLength(301);
});

test('predict shows the first rows of a longer file, and ends well', async () => {
  expect(await box.run('predict', 'risk@1', file)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('--out or --json gives every row.'),
  });
});

test('a bundle that would answer otherwise than its alias says how to match it', async () => {
  const saved = async () =>
    (await box.run('model', 'download', 'risk@production', 'risk.zip')).stderr;
  await box.json('promote', 'risk@1', 'production', '--override', 'The first');
  expect(await saved()).toBe('');
  await box.json('policy', 'set', 'risk', '--false-alarm-rate', '0.2');
  await box.json('promote', 'risk@2', 'production', '--override', 'The second');
  expect(await saved()).toContain('run this bundle with --false-alarm-rate 0.2.');
});

test('evaluate warns that a file named as CSV will hold Parquet', async () => {
  const { stderr } = await box.run('evaluate', 'risk@1', 'patients', '--out', 'rows.csv');
  expect(stderr).toContain('rows.csv will hold Parquet');
  expect(box.read('rows.csv')).toMatch(/^PAR1/);
});

test.each([
  ['run', []],
  ['group', ['--seeds', '2']],
])('a detached %s can be cancelled, and waiting for it then fails', async (kind, more) => {
  const { [kind]: id } = await train('--set', 'epochs=10000', '--set', 'patience=0', ...more);
  await box.json('run', 'cancel', id);
  expect(await box.run('run', 'wait', id)).toMatchObject(failure(`The ${kind} was cancelled.`));
});

test("the platform starts for others after the first admin's key is revoked", async () => {
  const [first] = await box.json('key', 'list');
  box.env.CREDENCE_API_KEY = (await box.json('key', 'create', 'next', '--unscoped')).key;
  await box.json('key', 'revoke', first.id);
  await box.stop();
  expect((await box.start()).output).toContain('has been revoked');
  expect(await box.run('status')).toMatchObject({ status: 0 });
});
