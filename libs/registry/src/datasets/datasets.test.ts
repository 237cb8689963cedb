import { hash } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

import { expect, test } from 'vitest';

import { rowsOf, scratchPath } from '../../../../test/support/files.ts';
import {
  member,
  registry,
  submitDataset,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { patients } from '../../../../test/support/tables.ts';
import { addDataset, Attempt, evaluateVersion, receiveUpload } from '../index.ts';
import { contentKey } from '../storage/objects.ts';
import { sweepUploads } from './uploads.ts';

const { db, objects } = registry;
const caller = await member();
const add = async (...args) => (await work(await submitDataset(caller, ...args))).datasetVersion;
const keys = () =>
  objects.client
    .listObjectsV2(objects.bucket, '', true)
    .map(({ name }) => name)
    .toArray();

test('a version holds its original bytes under their hash', async () => {
  const { sha256, bytes } = await add('original');
  expect([sha256, bytes]).toEqual([hash('sha256', patients(100)), BigInt(patients(100).length)]);
  expect(await text(await objects.client.getObject(objects.bucket, contentKey(sha256)))).toBe(
    patients(100),
  );
});

test('the same bytes and options are the same version, and any difference makes a new one', async () => {
  const csv = patients(10_050);
  const numbers = [
    await add('identity', csv),
    await add('identity', csv),
    await add('identity', `${csv}50,120,5,north,ill\n`),
    await add('identity', csv, { label: 'state', drop: ['age', 'ward'] }),
    await add('identity', csv, { label: 'state', drop: ['ward', 'age'] }),
  ].map(({ number }) => number);
  expect(numbers).toEqual([1, 1, 2, 3, 3]);
});

test('versions added at once still agree on the split of each row', async () => {
  const versions = await Promise.all(
    [100, 130, 170, 170].map((rows) => add('together', patients(rows))),
  );
  expect(new Set(versions.map(({ number }) => number))).toEqual(new Set([1, 2, 3]));
  const placed = new Set();
  for (const { valuesSha256, indexSha256, profile } of versions) {
    const [values, index] = [scratchPath(), scratchPath()];
    await Promise.all([
      objects.fetchFile(valuesSha256, values),
      objects.fetchFile(indexSha256, index),
    ]);
    for (const { key, split } of await rowsOf({ values, index, profile })) placed.add(key + split);
  }
  expect(placed.size).toBe(170);
});

test('held-out rows become a dataset of their own, once', async () => {
  const options = { label: 'state', group: 'site', holdOut: ['s3'] };
  const csv = patients(200)
    .trim()
    .split('\n')
    .map((line, i) => `${line},${i === 0 ? 'site' : `s${i % 10}`}`)
    .join('\n');
  const version = await add('sites', csv, options);
  expect(await add('sites', csv, options)).toEqual(version);
  const heldOut = await db.datasetVersion.findMany({
    where: { dataset: { name: 'sites-held-out' } },
  });
  expect(heldOut).toMatchObject([{ id: version.heldOutId, profile: { rows: 20, task: null } }]);
});

test('a version that is split by a new rule does not keep the old splits', async () => {
  await add('regrouped', patients(200));
  const { profile } = await add('regrouped', patients(200), { label: 'state', time: 'age' });
  expect(profile).toMatchObject({
    splitRule: 'time',
    splits: { train: expect.closeTo(140, -1), test: expect.closeTo(20, -1) },
  });
});

test('a file that is refused leaves no dataset and no object', async () => {
  await sweepUploads(registry);
  const before = await keys();
  const run = await submitDataset(caller, 'refused', patients(77), { label: 'nope' });
  const attempt = await Attempt.claim(registry, run.id);
  await work(run, attempt).catch((error) => attempt.fail(error));
  await sweepUploads(registry);
  expect(await keys()).toEqual(before);
  expect(await db.dataset.count({ where: { name: 'refused' } })).toBe(0);
});

test('an upload that is cut short fails, and is not recorded', async () => {
  const before = await db.upload.count();
  async function* cut() {
    yield Buffer.alloc(20 * 2 ** 20);
    throw new Error('connection reset');
  }
  await expect(
    receiveUpload(caller, caller.project, Readable.from(cut()), 2 ** 30),
  ).rejects.toThrow('connection reset');
  await expect(receiveUpload(caller, caller.project, Readable.from([]), 2 ** 40)).rejects.toThrow(
    'past the limit',
  );
  expect(await db.upload.count()).toBe(before);
});

test("another project's upload cannot be used", async () => {
  const { id: uploadId } = await receiveUpload(
    caller,
    caller.project,
    Readable.from([Buffer.from('x')]),
    1,
  );
  const stranger = await member();
  await expect(
    addDataset(stranger, { project: stranger.project, name: 'taken', uploadId, options: {} }),
  ).rejects.toThrow('no such upload');
});

test('a bundle that was overwritten fails to load, naming its hash', async () => {
  await add('patients');
  const { modelVersion } = await work(await submitTraining(caller));
  await objects.client.putObject(objects.bucket, contentKey(modelVersion.sha256), 'something else');
  const run = await evaluateVersion(caller, {
    project: caller.project,
    version: 'risk',
    dataset: 'patients',
    split: 'test',
    ood: [],
  });
  await expect(work(run)).rejects.toMatchObject({
    code: 'CORRUPT_OBJECT',
    message: expect.stringContaining(modelVersion.sha256),
  });
});
