import { hash } from 'node:crypto';
import { text } from 'node:stream/consumers';

import { expect, test } from 'vitest';

import { zip } from '../../../../test/support/files.ts';
import { bars } from '../../../../test/support/images.ts';
import {
  member,
  registry,
  submitDataset,
  submitImport,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { patients } from '../../../../test/support/tables.ts';
import { compareVersions, evaluateVersion, trainGroup } from '../index.ts';

const caller = await member();
const { project } = caller;
for (const [name, content, options] of [
  ['patients', patients(100)],
  ['amounts', patients(100), { label: 'sugar' }],
  ['narrow', 'age,sugar\n1,2\n3,4', {}],
  ['photos', zip(await bars(20, { kinds: ['both'] })), { task: 'super-resolution' }],
]) {
  await work(await submitDataset(caller, name, content, options));
}
const imported = await work(await submitImport(caller, { ood: ['narrow'] }));
await work(await submitImport(caller, { model: 'sharp', dataset: 'photos', options: {} }));

const written = async () => [await registry.db.run.count(), await registry.db.auditEvent.count()];
const submitGroup = (request) =>
  trainGroup(caller, {
    project,
    model: 'mine',
    dataset: 'patients',
    base: 'theirs',
    seed: 0,
    seeds: 1,
    ood: [],
    ...request,
  });

test.each([
  [{ model: 'a/b' }, 'not a valid name'],
  [{ uploadId: 'none' }, 'There is no such upload'],
  [{ uploadId: imported.uploadId }, 'That upload has been used'],
  [{ dataset: 'narrow' }, 'narrow@1 has no labels'],
  [{ ood: ['photos'] }, 'photos@1 holds images, but the model reads a table'],
  [
    { options: { columns: 'age,pressure' }, ood: ['narrow'] },
    'narrow@1 lacks a column that the model reads: "pressure"',
  ],
  [{ options: { epochs: 3 } }, 'An import has no option "epochs". Its options are: scale,'],
  [{ options: { std: '1,0' } }, 'Option std cannot be "1,0"'],
  [{ options: { scale: '1e99' } }, 'Option scale cannot be "1e99"'],
  [{ options: { size: 8 } }, 'Option size is for images'],
  [{ options: { labelStd: 8 } }, 'Option labelStd is for regression'],
  [
    { options: { classes: 'well,other' } },
    'It names "well", "other", and the classes are "ill", "well"',
  ],
  [{ options: { classes: 'well,ill,Well' } }, 'must name each class of patients@1, and none twice'],
  [{ options: {} }, 'Column "ward" of patients@1 holds text'],
  [
    { options: { columns: 'age,state' } },
    'names "state", but besides its label patients@1 has only "age",',
  ],
  [{ options: { columns: 'age_group' } }, 'names "age_group"'],
  [{ options: { columns: 'ward_north,age,ward_south' } }, 'names "ward" twice'],
  [
    { options: { columns: 'age,sugar', mean: '1,2,3' } },
    'has 3 numbers, but the model reads 2 columns',
  ],
])('an import with %j is refused, and writes nothing', async (request, message) => {
  const before = await written();
  await expect(submitImport(caller, request)).rejects.toThrow(message);
  expect(await written()).toEqual(before);
});

test.each([
  [
    { options: { layer: 'last' } },
    'theirs cannot be cut at "last". Give auto, all, or one of "hidden".',
  ],
  [{ search: { layer: ['hidden', 'last'] } }, 'cannot be cut at "last"'],
  [{ preset: 'paper', method: 'knn' }, 'knn has no preset "paper"'],
  [{ search: { epochs: [1, 2] }, chooseBy: 'rmse' }, 'cannot choose by "rmse". For classification'],
  [{ dataset: 'photos', base: null }, 'Name one with --base'],
])('building on it with %j is refused, and writes nothing', async (request, message) => {
  const before = await written();
  await expect(submitGroup(request)).rejects.toThrow(message);
  expect(await written()).toEqual(before);
});

test('an import keeps its file, and shows its warnings in a comparison', async () => {
  const { sourceSha256 } = imported.modelVersion;
  expect(sourceSha256).toBe(hash('sha256', 'a model'));
  expect(await text(await registry.objects.read(sourceSha256))).toBe('a model');
  const { warnings } = await compareVersions(caller, { project, versions: ['theirs'] });
  expect(warnings).toContain('theirs@1: Near chance.');
});

test('other data needs only the columns that an import reads, and images need no label', async () => {
  const evaluate = (request) =>
    evaluateVersion(caller, { project, split: 'all', ood: [], ...request });
  const queued = await Promise.all([
    evaluate({ version: 'theirs', dataset: 'patients', ood: ['narrow'] }),
    evaluate({ version: 'sharp', dataset: 'photos' }),
    submitTraining(caller, { base: 'theirs', ood: ['narrow'] }),
  ]);
  expect(queued.map(({ kind }) => kind)).toEqual(['EVALUATE', 'EVALUATE', 'TRAIN']);
});

test('each task has its own default method and metric, and tasks are not compared', async () => {
  expect((await submitTraining(caller, { dataset: 'amounts' })).method).toBe('regressor');
  const search = { epochs: [1, 2] };
  expect((await submitGroup({ search, seeds: 2 })).chooseBy).toBe('nll');
  expect((await submitGroup({ search, dataset: 'photos', base: 'sharp' })).chooseBy).toBe('ause');
  await expect(compareVersions(caller, { project, versions: ['theirs', 'sharp'] })).rejects.toThrow(
    'theirs@1 does classification, and sharp@1 does super-resolution',
  );
});
