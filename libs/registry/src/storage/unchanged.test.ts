import { expect, test } from 'vitest';

import { member, registry } from '../../../../test/support/registry.ts';

const { db, whileUnchanged } = registry;
const { id } = (await member()).user;
let loads = 0;
const name = () =>
  whileUnchanged.read('name', async () => {
    loads++;
    return (await db.user.findUnique({ where: { id } })).name;
  });
const rename = (to, tx = db) => tx.user.update({ where: { id }, data: { name: to } });

test('a read never misses a commit that came before it, among many other readers', async () => {
  const done = new AbortController();
  const others = Array.from({ length: 4 }, async () => {
    while (!done.signal.aborted) await name();
  });
  for (let i = 0; i < 100; i++) {
    await rename(`${i}`);
    expect(await name()).toBe(`${i}`);
  }
  done.abort();
  await Promise.all(others);
});

test('nor one of a transaction that began before a later one ended', async () => {
  await db.$transaction(async (tx) => {
    await rename('slow', tx);
    await member();
    expect(await name()).not.toBe('slow');
  });
  expect(await name()).toBe('slow');
});

test('readers share what was loaded, but not a failure', async () => {
  loads = 0;
  await Promise.all(Array.from({ length: 50 }, name));
  expect(loads).toBeLessThanOrEqual(1);
  await expect(whileUnchanged.read('k', () => Promise.reject(new Error('Down.')))).rejects.toThrow(
    'Down.',
  );
  expect(await whileUnchanged.read('k', () => Promise.resolve(1))).toBe(1);
});
