import { Attempt } from '@credence/registry';
import * as fc from 'fast-check';
import { getIntrospectionQuery } from 'graphql';
import { expect, test, vi } from 'vitest';

import { keyHolder, post } from '../../../../test/support/api.ts';
import {
  registry,
  reported,
  submitDataset,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { schema } from './schema.ts';

const user = await keyHolder('ADMIN', 'default');
const { client } = user;
const ask = (query) => client.request(query, {});
await work(await submitDataset(user, 'patients'));
const addVersion = async (model, method = 'softmax') =>
  work(await submitTraining(user, { model, method }));

test('the number of SQL queries does not grow with the number of rows', async () => {
  let queries = 0;
  // pg-boss has connections of its own, so only the request's are counted.
  registry.db.$on('query', () => queries++);
  const count = async () => {
    // A commit, so that the key is looked up both times.
    await keyHolder();
    queries = 0;
    await ask(`{ models(first: 20) { totalCount nodes { versions(first: 20) { totalCount nodes {
      aliases tags { key } comments { text } promotions { number } reference createdBy { name } trainedOn { reference dataset { versions { totalCount } } }
      run { history { loss } evaluation { id } } evaluations { metrics { value } oodSets { reference } }
    } } } } }`);
    return queries;
  };
  for (const model of ['a', 'b']) await addVersion(model);
  const few = await count();
  for (const model of 'aabbccddeeff') await addVersion(model);
  expect(few).toBeGreaterThan(5);
  expect(await count()).toBeLessThanOrEqual(few + 2);
});

test('a long list has the fields that are asked for under aliases and through fragments', async () => {
  await addVersion('picked');
  const { runId } = await registry.db.modelVersion.findFirst({
    where: { model: { name: 'picked' } },
  });
  await registry.db.epoch.create({
    data: { runId, epoch: 1, loss: 0.5, validationLoss: 0.75, seconds: 2 },
  });
  const listsOf = async (metric, epoch, fragments = '') =>
    (
      await ask(`{ modelVersion(reference: "picked@1") {
        run { first: history { epoch } history { ${epoch} } history { seconds } }
        evaluations { first: metrics { name } metrics { ${metric} } }
      } } ${fragments}`)
    ).modelVersion;
  const plain = await listsOf('size: value low', 'loss');
  expect(plain.run).toEqual({ first: [{ epoch: 1 }], history: [{ loss: 0.5, seconds: 2 }] });
  expect(plain.evaluations[0].metrics[0].size).toBeGreaterThan(0);
  expect(
    await listsOf(
      '...Outer',
      '... { loss }',
      'fragment Outer on Metric { size: value ...Inner } fragment Inner on Metric { low }',
    ),
  ).toEqual(plain);
});

test('connections filter, order and page, nested ones too', async () => {
  for (const method of ['softmax', 'reconstruction-net', 'softmax'])
    await addVersion('paged', method);
  const { modelVersions } = await ask(`{
    modelVersions(filter: { model: "paged", method: "softmax", dataset: "patients@1" }, orderBy: { field: NUMBER }) { totalCount nodes { reference } }
  }`);
  expect(modelVersions).toEqual({
    totalCount: 2,
    nodes: [{ reference: 'paged@1' }, { reference: 'paged@3' }],
  });

  const page = async (after) =>
    (
      await ask(`{ models(filter: { nameContains: "PAG" }) { nodes { versions(first: 2, after: ${JSON.stringify(after)}) {
      edges { node { number } } pageInfo { hasNextPage endCursor }
    } } } }`)
    ).models.nodes[0].versions;
  const first = await page(null);
  expect(first).toMatchObject({
    edges: [{ node: { number: 3 } }, { node: { number: 2 } }],
    pageInfo: { hasNextPage: true },
  });
  expect(await page(first.pageInfo.endCursor)).toMatchObject({
    edges: [{ node: { number: 1 } }],
    pageInfo: { hasNextPage: false },
  });
});

test.each([
  ['{ modelVersion(reference: "nope") { id } }', 'NOT_FOUND'],
  ['{ models(first: 5000) { totalCount } }', 'BAD_INPUT'],
  ['{ models(project: "nope") { totalCount } }', 'FORBIDDEN'],
  ['{ nonsense }', 'BAD_INPUT'],
  [String.raw`{ runs(filter: { target: "\u0000" }) { totalCount } }`, 'BAD_INPUT'],
])('%s fails with %s', async (query, code) => {
  await expect(ask(query)).rejects.toMatchObject({ code });
});

test("a mutation's fixable faults are user errors", async () => {
  const { modelTrain } = await ask(
    'mutation { modelTrain(input: { model: "m", dataset: "patients", options: { nope: 1 } }) { run { id } userErrors { code message } } }',
  );
  expect(modelTrain).toEqual({
    run: null,
    userErrors: [{ code: 'BAD_INPUT', message: expect.stringContaining('no option "nope"') }],
  });
});

test.each([
  ['/graphql', '{ run(id: "x") { id } }'],
  ['/graphql/stream', '{ run(id: "x") { id } }'],
  ['/graphql/stream', 'subscription { runProgress(id: "x") { id } }'],
])('an unexpected failure at %s is logged, and its details kept back', async (path, query) => {
  const db = vi
    .spyOn(registry.db.run, 'findUnique')
    .mockRejectedValueOnce(new Error('password=hunter2'));
  const body = await (await post(path, query, { authorization: `Bearer ${user.key}` })).text();
  db.mockRestore();
  expect(body).toContain('INTERNAL');
  expect(body).not.toContain('hunter2');
  expect(reported.pop().message).toBe('password=hunter2');
});

test('a subscription follows a run to its end', async () => {
  const run = await submitTraining(user);
  const states = [];
  const finished = client.waitForRun(run.id, (state) => states.push(state));
  await expect.poll(() => states.at(-1)?.status, { timeout: 10_000 }).toBe('QUEUED');
  const attempt = await Attempt.claim(registry, run.id);
  await attempt.beat([
    {
      stage: 'training',
      fraction: 0.5,
      epoch: { epoch: 1, loss: 2, validationLoss: 3, seconds: 1 },
    },
  ]);
  await expect
    .poll(() => states.at(-1), { timeout: 10_000 })
    .toMatchObject({ progress: 0.5, history: [{ validationLoss: 3 }] });
  await work(run, attempt);
  await expect(finished).resolves.toBeUndefined();
});

test('text in a query stays text in the code that it is compiled to', async () => {
  await addVersion('texts');
  const piece = fc.constantFrom(
    '"',
    "'",
    '`',
    '\\',
    '${1}',
    '\n',
    '\u2028',
    '*/',
    '%s',
    '$&',
    ');',
    'a',
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: piece }), async (tail) => {
      const text = `x${tail}x`;
      const literal = JSON.stringify(text);
      const change = (value) =>
        `modelUpdate(input: { model: "texts", description: ${value} }) { model { constructor: description } }`;
      for (const query of [
        `mutation { ${change(literal)} }`,
        `mutation ($t: String = ${literal}) { ${change('$t')} }`,
      ])
        expect((await ask(query)).modelUpdate.model.constructor).toBe(text);
    }),
    { numRuns: 40 },
  );
});

test('a size past 32 bits is reported exactly', async () => {
  await registry.db.datasetVersion.updateMany({ data: { bytes: 2n ** 31n + 1n } });
  expect(await ask('{ datasetVersion(reference: "patients") { bytes } }')).toEqual({
    datasetVersion: { bytes: 2 ** 31 + 1 },
  });
});

const nested = (times) =>
  `{ modelVersion(reference: "a") { ${'base { '.repeat(times)}id${' }'.repeat(times)} } }`;
const doubling = Array.from(
  { length: 60 },
  (_, i) => `fragment f${i} on Query { ...f${i + 1} ...f${i + 1} }`,
).join(' ');
const branching = Array.from(
  { length: 13 },
  (_, i) => `fragment t${i} on __Type { a: ofType { ...t${i + 1} } b: ofType { ...t${i + 1} } }`,
).join(' ');

test.each([
  [`{ __type(name: "Run") { ...t0 } } ${branching} fragment t13 on __Type { name }`, 'written out'],
  [nested(14), 'is 16 fields deep'],
  ['{ models(first: 1000) { nodes { versions(first: 1000) { nodes { id } } } } }', 'could cost'],
  [
    'query ($n: Int! = 1000) { models(first: $n) { edges { node { versions(first: $n) { nodes { id } } } } } }',
    'could cost',
  ],
  ['{ modelVersions(first: 200) { nodes { card } } }', 'could cost'],
  [`{ ...f0 } ${doubling} fragment f60 on Query { __typename }`, 'fragment reuse'],
  [`{ ${'__typename '.repeat(6000)} }`, 'tokens'],
])('a query past a limit is refused, on both routes (%#)', async (query, message) => {
  for (const path of ['/graphql', '/graphql/stream']) {
    const body = await (await post(path, query, { authorization: `Bearer ${user.key}` })).text();
    expect(JSON.parse(body)).toEqual({
      errors: [
        expect.objectContaining({
          message: expect.stringContaining(message),
          extensions: { code: 'BAD_INPUT' },
        }),
      ],
    });
  }
});

test('a query at the limits is answered, and so is introspection', async () => {
  const wide =
    '{ modelVersions(first: 1000) { nodes { reference evaluations { metrics { name score ood value low high } } } } }';
  for (const query of [nested(13), wide, getIntrospectionQuery()])
    await expect(ask(query)).resolves.toBeDefined();
});

test('every type, field and argument has a description', () => {
  const undescribed = Object.values(schema.getTypeMap())
    .filter(({ name }) => !name.startsWith('__'))
    .flatMap((type) => {
      const fields = Object.values(type.getFields?.() ?? {});
      return [type, ...fields, ...fields.flatMap(({ args = [] }) => args)]
        .filter(({ description }) => !description)
        .map(({ name }) => `${type.name} ${name}`);
    });
  expect(undescribed).toEqual([]);
});
