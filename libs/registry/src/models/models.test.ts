import { describe, expect, test } from 'vitest';

import { zip } from '../../../../test/support/files.ts';
import { flat } from '../../../../test/support/images.ts';
import {
  member,
  registry,
  submitDataset,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { patients } from '../../../../test/support/tables.ts';
import {
  compareVersions,
  evaluateVersion,
  getModelVersion,
  listModels,
  listRuns,
} from '../index.ts';

const caller = await member();
const { project } = caller;
for (const [name, csv, options] of [
  ['patients', patients(100)],
  ['others', patients(100, { seed: 2 })],
  ['far', patients(30, { shift: 1 }), {}],
  ['narrow', 'age,ward\n1,north\n2,south', {}],
  ['pictures', zip({ 'a.png': await flat([1, 2, 3]).png().toBuffer() }), {}],
  ['tiny', patients(4)],
  ['amounts', patients(100), { label: 'sugar' }],
]) {
  await work(await submitDataset(caller, name, csv, options));
}

test.each([
  [{ dataset: 'nope' }, 'There is no dataset named nope. The datasets are "amounts",'],
  [{ dataset: 'patients@9' }, 'The latest version is patients@1'],
  [{ dataset: 'far' }, 'far@1 has no labels'],
  [{ dataset: 'tiny' }, 'tiny@1 is too small to train on'],
  [
    { dataset: 'amounts', method: 'softmax' },
    'is for regression, and softmax does only classification',
  ],
  [{ model: 'a/b' }, 'not a valid name'],
  [{ method: 'magic' }, 'There is no method "magic"'],
  [{ method: 'softmax', options: { beta: 1 } }, 'softmax has no option "beta"'],
  [{ ood: ['narrow'] }, 'narrow@1 lacks columns that the model reads: "pressure", "sugar"'],
  [{ ood: ['patients'] }, 'cannot be an OOD set'],
  [{ ood: ['pictures'] }, 'pictures@1 holds images, but the model reads a table'],
  [{ preset: 'constructor' }, 'has no preset "constructor". Its presets are: paper.'],
  [{ method: 'knn' }, 'Name one with --base'],
  [
    { base: 'risk', method: 'reconstruction-net' },
    'reconstruction-net trains a new network, so it takes no base',
  ],
  [{ falseAlarmRate: 5 }, 'The false-alarm rate is a share between 0 and 1'],
])('training with %j is refused, and writes nothing', async (request, message) => {
  const written = async () => [await registry.db.run.count(), await registry.db.auditEvent.count()];
  const before = await written();
  await expect(submitTraining(caller, request)).rejects.toThrow(message);
  expect(await written()).toEqual(before);
});

describe('comparing', async () => {
  for (const request of [{ ood: ['far'] }, {}, { dataset: 'others' }])
    await work(await submitTraining(caller, request));
  const compare = (versions, request = {}) =>
    compareVersions(caller, { project, versions, ...request });
  const evaluate = async (version, request) =>
    work(
      await evaluateVersion(caller, {
        project,
        version,
        dataset: 'patients',
        split: 'test',
        ood: [],
        ...request,
      }),
    );
  const values = ({ sections }, name) =>
    sections
      .flatMap(({ rows }) => rows)
      .find((row) => row.name === name)
      .cells.map(({ value, reason }) => value ?? reason);

  test('each version stands by its own error score and OOD score, joined across its evaluations', async () => {
    const before = await compare(['risk@1', 'risk@2']);
    expect(values(before, 'aurc')).toEqual([0.1, 0.1]);
    expect(values(before, 'ood_auroc')).toEqual([0.8, 'Not evaluated on far@1.']);
    await evaluate('risk@2', { ood: ['far'] });
    await evaluate('risk@1', {});
    expect(values(await compare(['risk@1', 'risk@2']), 'ood_auroc')).toEqual([0.8, 0.8]);
  });

  test('versions measured on different rows are not compared until they share some', async () => {
    await expect(compare(['risk@1', 'risk@3'])).rejects.toThrow(
      'have no evaluation on the same rows',
    );
    await evaluate('risk@3', {});
    expect(values(await compare(['risk@1', 'risk@3']), 'accuracy')).toEqual([0.9, 0.9]);
  });

  test('rows that a version was fitted on are used only when asked for, and with a warning', async () => {
    await evaluate('risk@1', { split: 'all' });
    expect(await compare(['risk@1'])).toMatchObject({ split: 'test', warnings: [] });
    expect((await compare(['risk@1'], { split: 'all' })).warnings).toEqual([
      'risk@1 was fitted on 8 of these 10 rows, which flatters it.',
    ]);
  });

  test('figures at different rates are never mixed, nor set side by side in silence', async () => {
    await evaluate('risk@2', { falseAlarmRate: 0.01 });
    const mixed = await compare(['risk@1', 'risk@2']);
    expect(mixed.warnings).toEqual([expect.stringContaining('different false-alarm rates')]);
    expect(values(mixed, 'ood_caught')).toEqual([
      0.5,
      expect.stringContaining('Not measured at these rates'),
    ]);
    expect((await compare(['risk@2'])).sections.at(-1).title).toBe(
      'At 95% coverage and 1% false alarms',
    );
  });

  test('a version records its base, which must have been trained on the same data', async () => {
    const { modelVersion } = await work(
      await submitTraining(caller, { model: 'near', method: 'knn', base: 'risk@2' }),
    );
    expect(modelVersion.baseId).toBe((await getModelVersion(caller, project, 'risk@2')).id);
    await expect(submitTraining(caller, { method: 'knn', base: 'risk@3' })).rejects.toThrow(
      'risk@3 was trained on others@1',
    );
  });
});

test("a preset's options give way to those that are set", async () => {
  const { options } = await submitTraining(caller, { preset: 'paper', options: { beta: '3' } });
  expect(options).toMatchObject({ scaling: 'min-max', oversample: true, beta: 3 });
});

describe('lists', () => {
  test.each(['asc', 'desc'])(
    'rows with one sort value come once each, a page at a time, %s',
    async (direction) => {
      const target = `tied-${direction}`;
      const ids = [];
      for (let i = 0; i < 4; i++) ids.push((await submitTraining(caller, { model: target })).id);
      await registry.db.run.updateMany({ where: { target }, data: { createdAt: new Date(1234) } });
      const seen = [];
      for (let page; page?.pageInfo.hasNextPage !== false;) {
        page = await listRuns(
          caller,
          project,
          { target },
          { first: 1, after: page?.pageInfo.endCursor, orderBy: { field: 'createdAt', direction } },
        );
        seen.push(...page.nodes.map(({ id }) => id));
      }
      expect(seen).toEqual(direction === 'asc' ? ids.toSorted() : ids.toSorted().toReversed());
    },
  );

  test('a filter is text, not a pattern, and a strange cursor is refused', async () => {
    await work(await submitTraining(caller, { model: 'A_b' }));
    const page = { first: 10, orderBy: { field: 'name', direction: 'asc' } };
    const names = async (nameContains) =>
      (await listModels(caller, project, { nameContains }, page)).nodes.map(({ name }) => name);
    expect([await names('a_'), await names('_'), await names('%')]).toEqual([['A_b'], ['A_b'], []]);
    await expect(listModels(caller, project, null, { ...page, after: 'nonsense' })).rejects.toThrow(
      'is not a cursor',
    );
  });
});
