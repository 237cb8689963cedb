import { NO_TRAFFIC } from '@credence/metrics';
import { expect, test, vi } from 'vitest';

import {
  member,
  registry,
  reported,
  submitDataset,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { getServed, monitorAlias, setAlias, verifyLog } from '../index.ts';
import { Traffic } from './traffic.ts';

const admin = await member();
const { project } = admin;
await work(await submitDataset(admin, 'patients'));
for (const seed of [0, 1]) await work(await submitTraining(admin, { seed }));

async function hold(version, alias) {
  await setAlias(admin, { project, version, alias });
  const { moveId } = await getServed(admin, { project, version: `risk@${alias}` });
  return (unfamiliar, rows, traffic = registry.traffic) => {
    const blame = { age: 0.1 * unfamiliar, sugar: 0.9 * unfamiliar };
    const tally = { ...NO_TRAFFIC, rows, unfamiliar, accept: rows - unfamiliar, blame };
    traffic.add(moveId, { rows: 10_000, unfamiliar: 500 }, tally);
    return traffic.flush();
  };
}
const view = (alias, more = {}) => monitorAlias(admin, { project, model: 'risk', alias, ...more });

test('a departure is told once, even after a long calm, and so is its end', async () => {
  const answer = await hold('risk@1', 'live');
  await answer(50_000, 1_000_000);
  expect(await view('live')).toMatchObject({ departure: null, alerts: [] });
  for (const [unfamiliar, rows] of [
    [30, 100],
    [400, 500],
    [45, 500],
  ])
    await answer(unfamiliar, rows);
  const alert = {
    version: 'risk@1',
    departure: 'above',
    rows: 100,
    unfamiliar: 0.3,
    expected: 0.05,
    drivers: [{ name: 'sugar', share: 0.9 }],
  };
  expect(await view('live')).toMatchObject({ departure: 'above', alerts: [alert] });
  await answer(25, 500);
  expect(await view('live')).toMatchObject({
    departure: null,
    alerts: [{ departure: null }, alert],
  });
  expect((await verifyLog(admin, project)).problems).toEqual([]);
});

test('replicas add to the same sums, and raise one alert between them', async () => {
  const answer = await hold('risk@1', 'shared');
  await using stack = new AsyncDisposableStack();
  const replicas = Array.from({ length: 6 }, () => stack.use(new Traffic(() => registry)));
  await Promise.all(replicas.map((traffic) => answer(50, 100, traffic)));
  const { series, alerts } = await view('shared', { period: 'year' });
  expect([series, alerts.length, reported]).toMatchObject([
    [{ rows: 600, unfamiliar: 0.5 }],
    1,
    [],
  ]);
});

test('periods sum up, holders stay apart, and old minutes go', async () => {
  using now = vi.spyOn(Date, 'now');
  const at = (time) => now.mockReturnValue(Date.parse(`2026-06-${time}Z`));
  const first = await hold('risk@1', 'old');
  for (const time of ['01T10:00:30', '01T10:01', '07T23:59']) {
    at(time);
    await first(1, 10);
  }
  at('09T00:00');
  await (
    await hold('risk@2', 'old')
  )(1, 10);
  const rows = async (period, to = '2026-06-30') =>
    (await view('old', { period, from: new Date('2026-06-01'), to: new Date(to) })).series.map(
      (each) => `${each.start.toISOString().slice(8, 13)} ${each.version} ${each.rows}`,
    );
  expect(await rows('hour')).toEqual(['01T10 risk@1 20', '07T23 risk@1 10', '09T00 risk@2 10']);
  expect(await rows('week')).toEqual(['01T00 risk@1 30', '08T00 risk@2 10']);
  expect(await rows('month')).toEqual(['01T00 risk@1 30', '01T00 risk@2 10']);
  expect(await rows('minute', '2026-06-02')).toEqual([]);
  await expect(rows('minute')).rejects.toThrow('more than 2,000 minutes');
});
