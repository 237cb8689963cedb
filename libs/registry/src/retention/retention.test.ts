import { text } from 'node:stream/consumers';

import { expect, test, vi } from 'vitest';

import { refusal, team } from '../../../../test/support/governance.ts';
import { predictionsCsv } from '../../../../test/support/predictions.ts';
import {
  registry,
  report,
  submitDataset,
  submitTraining,
  upload,
  work,
} from '../../../../test/support/registry.ts';
import { patients } from '../../../../test/support/tables.ts';
import {
  archiveDatasetVersion,
  archiveModelVersion,
  deleteDatasetVersion,
  deleteModelVersion,
  evaluateVersion,
  getModelVersion,
  lineageOf,
  listModelVersions,
  readVersionFile,
  reclaimStorage,
  removeAlias,
  requestPromotion,
  setAlias,
  verifyLog,
  verifyObjects,
} from '../index.ts';

const { project, admin, policy } = await team(100);
const train = async (request) => work(await submitTraining(admin, request));
const add = async (name, seed) => work(await submitDataset(admin, name, patients(100, { seed })));
const remove = (reference) => deleteModelVersion(admin, project, reference);
const reclaimed = async (hours = 0) => (await reclaimStorage(admin, project, hours)).objects;

test('what the record or running work depends on is neither archived nor deleted', async () => {
  for (const [seed, name] of ['evidence', 'pinned', 'busy'].entries()) await add(name, seed + 5);
  await train({ model: 'held', ood: ['evidence'] });
  await setAlias(admin, { project, version: 'held', alias: 'staging' });
  await removeAlias(admin, { project, model: 'held', alias: 'staging' });
  for (const model of ['base', 'pending', 'busy']) await train({ model });
  await train({ model: 'child', method: 'knn', base: 'base' });
  await requestPromotion(admin, { project, version: 'pending', alias: 'production' });
  await evaluateVersion(admin, {
    project,
    version: 'busy',
    dataset: 'busy',
    split: 'test',
    ood: [],
  });
  await policy('other', { dataset: 'pinned' });

  const cases = [
    [
      deleteModelVersion,
      archiveModelVersion,
      {
        'held@1': 'holds or held it',
        'base@1': 'child@1 descends',
        'pending@1': 'awaits approval',
        'busy@1': 'is using it',
        child: 'by its number',
      },
    ],
    [
      deleteDatasetVersion,
      archiveDatasetVersion,
      {
        'patients@1': 'descends from it',
        'evidence@1': 'evidence for held@1',
        'pinned@1': 'pins or pinned it',
        'busy@1': 'is using it',
      },
    ],
  ];
  for (const [erase, archive, reasons] of cases)
    for (const [version, reason] of Object.entries(reasons)) {
      expect(await refusal(() => erase(admin, project, version))).toContain(reason);
      expect(await refusal(() => archive(admin, { project, version, archived: true }))).toContain(
        reason,
      );
    }
});

test('lineage runs both ways between files, datasets, bases and versions', async () => {
  await add('root', 20);
  await train({ model: 'line', dataset: 'root', ood: ['far'] });
  for (const base of ['line@1', 'line@2'])
    await train({ model: 'line', dataset: 'root', method: 'knn', base });
  const trace = async (subject) => {
    const { upstream, downstream } = await lineageOf(admin, project, subject);
    return [upstream, downstream].map((links) =>
      links.map(
        ({ from, relation, to, runId }) =>
          runId && `${from.slice(0, relation === 'ADDED' ? 0 : 9)} ${relation} ${to}`,
      ),
    );
  };
  expect(await trace({ version: 'line@2' })).toEqual([
    [
      ' ADDED root@1',
      'root@1 FITTED line@1',
      'root@1 FITTED line@2',
      'line@1 BASE line@2',
      'root@1 EVALUATED line@2',
    ],
    ['line@2 BASE line@3'],
  ]);
  expect(await trace({ dataset: 'far' })).toEqual([[' ADDED far@1'], ['far@1 OOD line@1']]);
});

test('an archived version is out of lists and out of use until it is restored', async () => {
  for (let i = 0; i < 2; i++) await train({ model: 'old' });
  const archive = (archived) => archiveModelVersion(admin, { project, version: 'old@2', archived });
  const listed = async (archived) =>
    (
      await listModelVersions(
        admin,
        project,
        { model: 'old', archived },
        { first: 9, orderBy: { field: 'number', direction: 'asc' } },
      )
    ).nodes.map(({ number }) => number);
  await archive(true);
  expect([
    await listed(),
    await listed(true),
    (await getModelVersion(admin, project, 'old')).number,
  ]).toEqual([[1], [2], 1]);
  const target = { project, version: 'old@2', alias: 'production' };
  for (const act of [
    () => requestPromotion(admin, target),
    () => setAlias(admin, { ...target, alias: 'a' }),
    () => submitTraining(admin, { method: 'knn', base: 'old@2' }),
  ])
    expect(await refusal(act)).toContain('old@2 is archived');
  await archive(false);
  expect(await listed()).toEqual([1, 2]);
});

test('storage is reclaimed after the grace period, but never an object that another version shares', async () => {
  const twin = async () =>
    report(admin, predictionsCsv(), {
      model: 'twin',
      attachmentId: await upload(admin, 'weights'),
    });
  await twin();
  await twin();
  await remove('twin@1');
  expect(await reclaimed()).toBe(0);
  const { id, sourceSha256 } = await getModelVersion(admin, project, 'twin@2');
  expect(await text(await readVersionFile(admin, id, 'source'))).toBe('weights');

  await remove('twin@2');
  expect([await reclaimed(1), await reclaimed()]).toEqual([0, 3]);
  expect(await registry.objects.sizeOf(sourceSha256)).toBeUndefined();
  await expect(getModelVersion(admin, project, 'twin@2')).rejects.toThrow(
    'twin@2 has been deleted',
  );
  expect(await twin()).toBe('twin@3');
});

test('a run whose object is reclaimed as it is stored registers nothing', async () => {
  const file = predictionsCsv({ seed: 7 });
  await remove(await report(admin, file, { model: 'raced' }));
  const storeFile = registry.objects.storeFile.bind(registry.objects);
  vi.spyOn(registry.objects, 'storeFile').mockImplementationOnce(async (path) => {
    const stored = await storeFile(path);
    await reclaimed();
    return stored;
  });
  await expect(report(admin, file, { model: 'raced' })).rejects.toThrow('reclaimed');
  expect(await report(admin, file, { model: 'raced' })).toBe('raced@2');
});

test('a dataset goes with the evaluations on it, and the rest stays whole', async () => {
  await add('spare', 30);
  await train({ model: 'measured' });
  await work(
    await evaluateVersion(admin, {
      project,
      version: 'measured',
      dataset: 'spare',
      split: 'test',
      ood: [],
    }),
  );
  await deleteDatasetVersion(admin, project, 'spare@1');
  expect(await reclaimed()).toBe(4);
  expect(
    await registry.db.evaluation.count({
      where: { modelVersion: { model: { name: 'measured' } } },
    }),
  ).toBe(1);
  expect([
    (await verifyLog(admin, project)).problems,
    (await verifyObjects(admin, project)).problems,
  ]).toEqual([[], []]);
});
