import { describe, expect, test } from 'vitest';

import {
  member,
  registry,
  submitDataset,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { patients } from '../../../../test/support/tables.ts';
import { compareVersions, evaluateVersion, listModels, listRuns } from '../index.ts';

const caller = await member();
const { project } = caller;
for (const [name, csv, options] of [
  ['patients', patients(100)],
  ['others', patients(100, { seed: 2 })],
  ['far', patients(30, { shift: 1 }), {}],
  ['narrow', 'age,ward\n1,north\n2,south', {}],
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
  [{ dataset: 'amounts' }, 'amounts@1 is for regression'],
  [{ model: 'a/b' }, 'not a valid name'],
  [{ method: 'magic' }, 'There is no method "magic"'],
  [{ method: 'softmax', options: { beta: 1 } }, 'softmax has no option "beta"'],
  [{ ood: ['narrow'] }, 'narrow@1 lacks columns that the model reads: "pressure", "sugar"'],
  [{ ood: ['patients'] }, 'cannot be an OOD set'],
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
