import { expect, test } from 'vitest';

import { pageFrom, pageOf } from './paging.ts';

const table = { findMany: () => Promise.resolve([]), count: () => Promise.resolve(0) };

test.each([
  ['createdAt', new Date(), 'yesterday'],
  ['createdAt', new Date(), 5],
  ['number', 7, 2 ** 31],
  ['name', 'risk', 5],
])('a cursor by %s may hold %j, and not %j', async (field, right, wrong) => {
  const after = (value) => {
    const { endCursor } = pageFrom([{ node: { id: 'a' }, value }], 1, field, table.count).pageInfo;
    return pageOf(table, {}, { first: 1, after: endCursor, orderBy: { field, direction: 'asc' } });
  };
  expect((await after(right)).nodes).toEqual([]);
  await expect(after(wrong)).rejects.toMatchObject({ code: 'BAD_INPUT' });
});
