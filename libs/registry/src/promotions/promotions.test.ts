import { describe, expect, test } from 'vitest';

import { refusal, team } from '../../../../test/support/governance.ts';
import {
  member,
  registry,
  submitDataset,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { patients } from '../../../../test/support/tables.ts';
import {
  approvePromotion,
  callerOfKey,
  changeMember,
  createKey,
  createServiceAccount,
  evaluateForPromotion,
  evaluateVersion,
  getModelVersion,
  getPolicy,
  getPromotion,
  holderOf,
  rejectPromotion,
  removeAlias,
  removePolicy,
  requestPromotion,
  rollBack,
  setAlias,
  setPolicy,
  verifyLog,
  withdrawPromotion,
} from '../index.ts';

const { project, admin, author, reviewer, second, version, policy } = await team();
const alias = 'production';
const request = (reference, by = author, more = {}) =>
  requestPromotion(by, { project, version: reference, alias, ...more });
const approve = ({ number }, by = reviewer, more = {}) =>
  approvePromotion(by, { project, number, ...more });
const holder = async (model, at?) =>
  (await holderOf(admin, { project, model, alias }, at))?.version.number;
const failures = ({ gates }) => gates.filter(({ passed }) => !passed).map(({ finding }) => finding);
const install = async (model, skill?) => approve(await request(await version(model, skill)));

describe('gates', () => {
  test('a bound is on the bad end of the interval, not on the value', async () => {
    const reference = await version('bound');
    const { value, low } = await registry.db.metric.findFirst({
      where: { name: 'accuracy', evaluation: { modelVersion: { model: { name: 'bound' } } } },
    });
    const statusAt = async (atLeast) => {
      await policy('bound', { gates: [{ kind: 'BOUND', metric: 'accuracy', atLeast }] });
      return (await request(reference)).status;
    };
    expect([await statusAt((value + low) / 2), await statusAt(low)]).toEqual([
      'BLOCKED',
      'PENDING',
    ]);
  });

  test('a version that is more accurate but worse on an OOD set is blocked, with the reason', async () => {
    const gates = [
      { kind: 'NON_INFERIOR', metric: 'ood_auroc', margin: 0.05 },
      { kind: 'NON_INFERIOR', metric: 'brier', margin: 0 },
    ];
    await policy('ood', { ood: ['far'], gates });
    await install('ood');
    const blocked = await request(await version('ood', { separation: 3.2, vigilance: 0.5 }));
    expect(failures(blocked)).toEqual([
      expect.stringMatching(/^It is 0\.6\d+ against 0\.9\d+ for ood@1, .* may be worse by 0\.[34]/),
    ]);
    expect(await refusal(() => approve(blocked))).toContain('is blocked');
    expect((await install('ood', { separation: 3.2 })).status).toBe('PROMOTED');
  });

  test('what is missing, undefined or without an interval fails', async () => {
    const gates = [
      { kind: 'BOUND', metric: 'ood_auroc', atLeast: 0 },
      { kind: 'NON_INFERIOR', metric: 'error_auroc', margin: 1 },
      { kind: 'BOUND', metric: 'aurc', atMost: 1 },
      { kind: 'NO_OVERLAP' },
    ];
    await policy('perfect', { ood: ['far'], gates });
    expect(
      failures(await request(await version('perfect', { separation: 30, vigilance: NaN }))),
    ).toEqual([
      expect.stringContaining('It is not evaluated on far@1'),
      'It has no value. Not evaluated on far@1.',
      'It has no value. There are no misclassified rows.',
      expect.stringContaining('An interval needs 10 misclassified rows'),
      expect.stringContaining('its training rows are not known'),
    ]);
  });

  test('the worst group can fail where the whole passes', async () => {
    const limit = { metric: 'accuracy', atLeast: 0.78 };
    await policy('fair', {
      gates: [
        { kind: 'BOUND', ...limit },
        { kind: 'WORST_GROUP', ...limit, by: 'ward' },
      ],
    });
    expect(failures(await request(await version('fair')))).toEqual([
      expect.stringMatching(/^The worst of \d groups is "\w+", with \d+ rows/),
    ]);
  });

  test('a target error pins a threshold, or blocks', async () => {
    const reference = await version('abstains');
    await policy('abstains', { targetError: 0.001 });
    expect(failures(await request(reference))).toEqual([
      expect.stringContaining('no threshold can promise'),
    ]);
    await policy('abstains', { targetError: 0.15 });
    expect(await request(reference)).toMatchObject({
      status: 'PENDING',
      abstentionThreshold: expect.any(Number),
    });
  });

  test('the default policy takes a trained version, and no self-reported one', async () => {
    await work(await submitTraining(author, { model: 'plain' }));
    expect((await request('plain@1')).status).toBe('PENDING');
    expect(failures(await request(await version('plain')))).toEqual([
      expect.stringContaining('is self-reported'),
    ]);
  });

  test('evidence counts only on the pinned rows, and what is missing is queued once', async () => {
    await work(await submitDataset(admin, 'moving', patients(100)));
    await policy('pinned', {
      dataset: 'moving',
      split: 'all',
      ood: ['far'],
      gates: [{ kind: 'NO_OVERLAP' }],
    });
    await work(await submitDataset(admin, 'moving', patients(120)));
    await work(await submitTraining(author, { model: 'pinned', dataset: 'moving' }));
    await work(
      await evaluateVersion(author, {
        project,
        version: 'pinned',
        dataset: 'moving',
        split: 'all',
        ood: ['far'],
      }),
    );
    expect(failures(await request('pinned@1'))).toEqual([
      expect.stringContaining('has no such evaluation'),
    ]);

    const missing = () => evaluateForPromotion(author, { project, version: 'pinned@1', alias });
    const [run] = await missing();
    expect(await missing()).toMatchObject([{ id: run.id }]);
    await work(run);
    expect(await missing()).toEqual([]);
    expect(failures(await request('pinned@1'))).toEqual(['It was fitted on 8 of 10 rows.']);
  });
});

describe('policies', () => {
  test.each([
    [{ approvals: 0 }, 'needs a reason'],
    [{ dataset: null, gates: [{ kind: 'NO_OVERLAP' }] }, 'Gates need a pinned dataset'],
    [
      { gates: [{ kind: 'BOUND', metric: 'constructor', atLeast: 1 }] },
      'There is no metric "constructor"',
    ],
    [{ gates: [{ kind: 'BOUND', metric: 'nll', atLeast: 1 }] }, 'nll is better when lower'],
    [{ gates: [{ kind: 'BOUND', metric: 'rmse', atMost: 1 }] }, 'has no rmse'],
    [{ gates: [{ kind: 'BOUND', metric: 'ood_auroc', atLeast: 0.5 }] }, 'needs an OOD set'],
    [{ gates: [{ kind: 'BOUND', metric: 'auc', atLeast: 0.5, margin: 1 }] }, 'takes no margin'],
    [{ gates: [{ kind: 'NON_INFERIOR', metric: 'auc', margin: -1 }] }, 'a margin of 0 or more'],
    [{ gates: [{ kind: 'WORST_GROUP', metric: 'auc', atLeast: 0.5 }] }, 'has no groups'],
    [{ ood: ['patients'] }, 'cannot be both'],
    [{ alias: 'Production' }, 'not a valid alias'],
  ])('%j is refused', async (changes, message) => {
    expect(await refusal(() => policy('refused', changes))).toContain(message);
  });

  test('a change keeps what it does not name, and a gate replaces its like', async () => {
    const bound = (metric, atLeast) => ({ gates: [{ kind: 'BOUND', metric, atLeast }] });
    for (const changes of [
      bound('auc', 0.5),
      bound('accuracy', 0.5),
      bound('auc', 0.6),
      { approvals: 2 },
    ])
      await policy('kept', changes);
    const { rules } = await getPolicy(author, { project, model: 'kept', alias });
    expect(rules).toMatchObject({
      approvals: 2,
      gates: [{ metric: 'auc', atLeast: 0.6 }, { metric: 'accuracy' }],
    });
    expect((await policy('kept', { replace: true })).rules.gates).toEqual([]);
    expect(
      await removePolicy(admin, { project, model: 'kept', alias, reason: 'Done' }),
    ).toMatchObject({ revision: null });
  });

  test('a protected alias moves only by a promotion, and others freely', async () => {
    const set = (name) => setAlias(admin, { project, version: 'free@1', alias: name });
    await version('free');
    await set('staging');
    expect((await getModelVersion(author, project, 'free@staging')).number).toBe(1);
    expect(await refusal(() => set(alias))).toContain('is protected');
    expect(await refusal(() => request('free@1', author, { alias: 'staging' }))).toContain(
      'has no policy',
    );
    await setPolicy(admin, { project, model: '*', alias: 'staging' });
    expect(
      await refusal(() => removeAlias(admin, { project, model: 'free', alias: 'staging' })),
    ).toContain('is protected');
    expect(
      await refusal(() => rollBack(admin, { project, model: 'free', alias: 'staging' })),
    ).toContain('no earlier approved');
  });
});

describe('approvals', () => {
  async function service(name, maker, role = 'REVIEWER') {
    await createServiceAccount(admin, { project, name, role });
    const { secret } = await createKey(maker, { project, name, days: 1, serviceAccount: name });
    return { ...(await callerOfKey(registry, secret)), project };
  }

  test('come from neither the author, the requester, nor a key that either made', async () => {
    const otherAdmin = await member('ADMIN', project);
    await policy('own');
    const pending = await request(await version('own', {}, admin), otherAdmin);
    const { secret } = await createKey(admin, { project, name: 'mine', days: 1 });
    for (const caller of [
      admin,
      otherAdmin,
      await callerOfKey(registry, secret),
      await service('a', admin),
      await service('b', otherAdmin),
    ])
      expect(await refusal(() => approve(pending, caller))).toContain('someone else must approve');
    expect(
      (await approve(pending, await service('c', await member('ADMIN', project)))).status,
    ).toBe('PROMOTED');
  });

  test('nor from the maker of the key that authored it', async () => {
    await policy('robot');
    const pending = await request(
      await version('robot', {}, await service('ci', admin, 'CONTRIBUTOR')),
    );
    expect(await refusal(() => approve(pending, admin))).toContain('counts as the same person');
  });

  test('count once for each person, and only while they may review', async () => {
    await policy('pair', { approvals: 2 });
    const pending = await request(await version('pair'));
    const leaving = await member('ADMIN', project);
    await approve(pending, leaving);
    const theirs = await service('d', leaving);
    for (const caller of [leaving, theirs])
      expect(await refusal(() => approve(pending, caller))).toContain('already approved');
    await changeMember(admin, { project, member: leaving.user.email, role: 'VIEWER' });
    expect([(await approve(pending)).status, (await approve(pending, second)).status]).toEqual([
      'PENDING',
      'PROMOTED',
    ]);
  });

  test.each([
    ['policy', (model) => policy(model, { alpha: 0.1 })],
    ['holder', async (model) => request(await version(model), admin, { override: 'Urgent' })],
  ])('lapse when the %s changes', async (model, changeIt) => {
    await policy(model, { approvals: 2 });
    const pending = await request(await version(model));
    await approve(pending);
    await changeIt(model);
    expect(await refusal(() => approve(pending, second, { revision: 1 }))).toContain(
      'has changed since you looked',
    );
    expect([(await approve(pending, second)).status, (await approve(pending)).status]).toEqual([
      'PENDING',
      'PROMOTED',
    ]);
  });

  test('asking again gives the same promotion, and one that has ended takes no more decisions', async () => {
    await policy('again');
    const reference = await version('again');
    const { number } = await request(reference);
    expect((await request(reference)).number).toBe(number);
    expect(await refusal(() => withdrawPromotion(second, { project, number }))).toContain(
      'This needs one of: ADMIN',
    );
    await rejectPromotion(reviewer, { project, number, comment: 'No' });
    expect(await refusal(() => approve({ number }, second))).toContain('is rejected');
    const done = await approve(await request(reference));
    expect(await request(reference)).toMatchObject({ number: done.number, status: 'PROMOTED' });
  });

  test('working alone and overriding need an admin and a reason, and are on record', async () => {
    await policy('alone', {
      approvals: 0,
      reason: 'I work alone',
      gates: [{ kind: 'BOUND', metric: 'auc', atLeast: 0.8 }],
    });
    expect((await request(await version('alone'))).status).toBe('PROMOTED');
    const poor = await version('alone', { separation: 0.5 });
    expect(await refusal(() => request(poor, reviewer, { override: 'Urgent' }))).toContain(
      'This needs one of: ADMIN',
    );
    expect(await refusal(() => request(poor, admin, { override: ' ' }))).toContain(
      'cannot be empty',
    );
    expect(failures(await request(poor, admin, { override: 'Urgent' }))).toHaveLength(1);
    const events = await registry.db.auditEvent.findMany({
      where: { subject: 'alone@production' },
      orderBy: { sequence: 'asc' },
    });
    expect(events.map(({ details }) => details.reason)).toEqual(['I work alone', null, 'Urgent']);
  });
});

describe('races', () => {
  test('of two promotions approved at once, one wins, and the other is checked against it', async () => {
    await policy('race', { gates: [{ kind: 'NON_INFERIOR', metric: 'accuracy', margin: 0 }] });
    const pending = [await request(await version('race')), await request(await version('race'))];
    await Promise.allSettled([approve(pending[0]), approve(pending[1], second)]);
    const ended = await Promise.all(
      pending.map(({ number }) => getPromotion(admin, { project, number })),
    );
    const [winner, loser] = ended[0].status === 'PROMOTED' ? ended : ended.toReversed();
    expect(loser).toMatchObject({ status: 'BLOCKED', holder: winner.reference });
    expect(`race@${await holder('race')}`).toBe(winner.reference);
  });

  test('an approval that was given against the old holder does not move the alias again', async () => {
    await policy('twins');
    const pending = [await request(await version('twins')), await request(await version('twins'))];
    const ended = await Promise.all([approve(pending[0]), approve(pending[1], second)]);
    expect(ended.map(({ status }) => status).toSorted()).toEqual(['PENDING', 'PROMOTED']);
  });

  test('many requests at once make one promotion', async () => {
    await policy('crowd');
    const reference = await version('crowd');
    const all = await Promise.all(Array.from({ length: 20 }, () => request(reference)));
    expect(new Set(all.map(({ number }) => number)).size).toBe(1);
  });
});

test('rollbacks go further back each time, only to approved holders, and every moment has its answer', async () => {
  await policy('history');
  const back = (to?) => rollBack(reviewer, { project, model: 'history', alias, to });
  for (let i = 0; i < 3; i++) await install('history');
  const never = await version('history');
  expect(await refusal(() => back(never))).toContain('was never promoted');
  await back();
  await back();
  expect(await refusal(back)).toContain('no earlier approved holder');
  await back('history@3');

  const moves = await registry.db.aliasMove.findMany({
    where: { model: { name: 'history' } },
    orderBy: { sequence: 'asc' },
  });
  const at = (shift) =>
    Promise.all(
      moves.map(({ createdAt }) => holder('history', new Date(Number(createdAt) + shift))),
    );
  expect([await at(0), await at(-1)]).toEqual([
    [1, 2, 3, 2, 1, 3],
    [undefined, 1, 2, 3, 2, 1],
  ]);
  expect((await verifyLog(admin, project)).problems).toEqual([]);
});
