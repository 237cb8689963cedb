import { setImmediate } from 'node:timers/promises';

import { expect, test } from 'vitest';

import { Batcher } from './batcher.ts';

/** Each batch waits until the test ends it. A row is its own answer. */
function held() {
  const batches = [];
  const batcher = new Batcher(async (target, questions) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    batches.push({ target, sizes: questions.map(({ rows }) => rows.length), resolve, reject });
    await promise;
    return {
      results: questions.map(({ rows }) =>
        rows[0] === 'bad' ? { code: 'BAD_INPUT', message: 'No.' } : rows,
      ),
    };
  });
  const ask = (key, ...rows) =>
    batcher.ask(key, key, { rows }).then(
      ({ answers }) => answers[0],
      ({ code, message }) => code ?? message,
    );
  async function finish() {
    for (const batch of batches) {
      batch.resolve();
      await setImmediate();
    }
  }
  return { batches, ask, finish };
}

test('requests that wait go together, by version, in order, and up to a full batch', async () => {
  const { batches, ask, finish } = held();
  const answers = Promise.all([
    ask('a', 1),
    ask('b', 2),
    ask('a', 3),
    ask('b', 'bad'),
    ask('b', ...Array(1000).fill(4)),
    ask('a', 5),
  ]);
  await finish();
  expect(await answers).toEqual([1, 2, 3, 'BAD_INPUT', 4, 5]);
  expect(batches.map(({ target, sizes }) => [target, ...sizes])).toEqual([
    ['a', 1],
    ['b', 1, 1],
    ['a', 1, 1],
    ['b', 1000],
  ]);
});

test('a crash fails only the batch that was being answered', async () => {
  const { batches, ask, finish } = held();
  const answers = Promise.all([ask('a', 1), ask('a', 2)]);
  batches[0].reject(new Error('Crashed.'));
  await finish();
  expect(await answers).toEqual(['Crashed.', 2]);
});

test.each([
  [1000, 1],
  [32, 1000],
])(
  'with %d requests of %d rows waiting, the next is refused at once, and later ones are not',
  async (count, rows) => {
    const { ask, finish } = held();
    const waiting = Promise.all(
      Array.from({ length: count + 1 }, () => ask('a', ...Array(rows).fill(1))),
    );
    expect(await ask('a', 1)).toBe('RATE_LIMITED');
    await finish();
    expect(new Set(await waiting)).toEqual(new Set([1]));
    const later = ask('a', 2);
    await finish();
    expect(await later).toBe(2);
  },
);
