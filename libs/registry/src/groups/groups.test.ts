import { badInput, findMethod } from '@credence/contracts';
import { describe, expect, test } from 'vitest';

import { member, registry, submitDataset, work } from '../../../../test/support/registry.ts';
import { patients } from '../../../../test/support/tables.ts';
import {
  Attempt,
  cancelGroup,
  getGroup,
  statusOfGroup,
  summariseGroup,
  trainGroup,
} from '../index.ts';
import { decideSearches } from './decide.ts';
import { planTrials } from './search.ts';

const caller = await member();
await work(await submitDataset(caller, 'patients'));
await work(await submitDataset(caller, 'far', patients(30, { shift: 1 }), {}));

const submit = (request) =>
  trainGroup(caller, {
    project: caller.project,
    model: 'risk',
    dataset: 'patients',
    seed: 0,
    seeds: 1,
    ood: [],
    chooseBy: 'nll',
    ...request,
  });
const runsOf = ({ id }, kind?) =>
  registry.db.run.findMany({
    where: { groupId: id, kind },
    orderBy: { id: 'asc' },
    include: { oodSets: true },
  });
const statusOf = async (group) =>
  statusOfGroup(await getGroup(caller, group.id), await runsOf(group));
const fail = async ({ id }) => (await Attempt.claim(registry, id)).fail(badInput('No.'));

test('seeds are reported as a mean and a sample deviation', async () => {
  const group = await submit({ seed: 1, seeds: 3 });
  expect(await statusOf(group)).toBe('QUEUED');
  for (const run of await runsOf(group)) await work(run);
  expect(await statusOf(group)).toBe('SUCCEEDED');
  // The stand-in's accuracies are 0.8, 0.7 and 0.6.
  expect((await summariseGroup(caller, group))[0]).toMatchObject({
    name: 'accuracy',
    seeds: 3,
    mean: expect.closeTo(0.7, 9),
    sd: expect.closeTo(0.1, 9),
  });
});

describe('a search', () => {
  // The stand-in's trials measure (beta - 2)².
  const search = { beta: ['0', '1', '2.5', '2'] };

  test.each([
    ['nll', 2.5],
    ['accuracy', 0],
  ])(
    'by %s trains the best trial that ended well, once, however many processes judge it',
    async (chooseBy, beta) => {
      const group = await submit({ search, chooseBy, seeds: 2, ood: ['far'], alpha: 0.2 });
      const trials = await runsOf(group);
      for (const trial of trials.slice(0, 3))
        expect(await work(trial)).toMatchObject({ modelVersion: null });
      expect([await statusOf(group), await runsOf(group, 'TRAIN')]).toEqual(['RUNNING', []]);
      await fail(trials[3]);
      await Promise.all(Array.from({ length: 5 }, () => decideSearches(registry)));
      expect(await runsOf(group, 'TRAIN')).toMatchObject(
        [0, 1].map((seed) => ({
          seed,
          options: { beta },
          operatingPoint: { alpha: 0.2 },
          oodSets: [{ number: 1 }],
        })),
      );
    },
  );

  test('fails if every trial does', async () => {
    const group = await submit({ search });
    for (const trial of await runsOf(group)) await fail(trial);
    await decideSearches(registry);
    expect([await statusOf(group), await runsOf(group, 'TRAIN')]).toEqual(['FAILED', []]);
  });

  test('that is cancelled trains nothing', async () => {
    const group = await submit({ search });
    await work((await runsOf(group))[0]);
    await cancelGroup(caller, group.id);
    await decideSearches(registry);
    expect([await statusOf(group), await runsOf(group, 'TRAIN')]).toEqual(['CANCELLED', []]);
    await expect(cancelGroup(caller, group.id)).rejects.toThrow('already ended');
  });

  test('tries a whole grid, or different random points, spread over the scale of a range', () => {
    const method = findMethod('reconstruction-net', { task: 'classification', base: false });
    const space = { beta: [1, 2], hidden: ['8', '8,4'] };
    expect(planTrials(method, space, null, 0)).toEqual(
      [1, 2].flatMap((beta) => ['8', '8,4'].map((hidden) => ({ beta, hidden }))),
    );
    expect(planTrials(method, space, 10, 0)).toHaveLength(4);
    const drawn = planTrials(method, { learningRate: '1e-4..1', latent: '2..9' }, 200, 0);
    expect(drawn.filter(({ learningRate }) => learningRate < 0.01).length / 200).toBeCloseTo(
      0.5,
      0.8,
    );
    expect(new Set(drawn.map(({ latent }) => latent))).toEqual(new Set([2, 3, 4, 5, 6, 7, 8, 9]));
  });
});

test.each([
  [{ seeds: 21 }, 'from 1 to 20 seeds'],
  [{ trials: 3 }, 'Trials need options to search'],
  [{ search: { beta: [1, -1] } }, 'Option beta cannot be -1'],
  [{ search: { gamma: [1] } }, 'has no option "gamma"'],
  [{ search: { beta: '1..2' } }, 'say how many random trials'],
  [{ search: { beta: '2..1' }, trials: 2 }, 'a range such as'],
  [{ search: { beta: [] } }, 'needs a list of values'],
  [{ search: { beta: [1] }, options: { beta: 2 } }, 'both set and searched'],
  [{ search: { beta: [1] }, chooseBy: 'ood_auroc' }, 'cannot choose by "ood_auroc"'],
  [
    { search: { beta: Array(15).fill(1), latent: Array(15).fill(1) } },
    'past the limit of 200 trials',
  ],
])('%j is refused, and writes nothing', async (request, message) => {
  const before = await registry.db.run.count();
  await expect(submit(request)).rejects.toThrow(message);
  expect(await registry.db.run.count()).toBe(before);
});
