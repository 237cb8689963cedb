import { text } from 'node:stream/consumers';

import { Client } from '@credence/client';
import { trainGroup } from '@credence/registry';
import { describe, expect, test } from 'vitest';

import { adminKey, keyHolder, post, url } from '../../../../test/support/api.ts';
import {
  registry,
  submitDataset,
  submitTraining,
  work,
} from '../../../../test/support/registry.ts';
import { schema } from '../graphql/schema.ts';

const ROLES = ['VIEWER', 'CONTRIBUTOR', 'REVIEWER', 'ADMIN'];
const users = Object.fromEntries(
  await Promise.all(ROLES.map(async (role) => [role, await keyHolder(role, 'default')])),
);
const outsider = await keyHolder('ADMIN', 'elsewhere');
await work(await submitDataset(users.ADMIN, 'patients'));
const { id } = await work(await submitTraining(users.ADMIN));

const { id: group } = await trainGroup(users.ADMIN, {
  project: 'default',
  model: 'risk',
  dataset: 'patients',
  seed: 0,
  seeds: 1,
  ood: [],
  chooseBy: 'nll',
});

const ERRORS = '{ userErrors { code } }';
/** For each operation: a use of it, and the least role that may. */
const OPERATIONS = {
  viewer: ['{ viewer { user { id } } }', 'ANYONE'],
  methods: ['{ methods { name } }', 'ANYONE'],
  workers: ['{ workers { id } }', 'ANYONE'],
  signInLinkCreate: ['mutation { signInLinkCreate { url } }', 'ANYONE'],
  datasets: ['{ datasets { totalCount } }', 'VIEWER'],
  datasetVersion: ['{ datasetVersion(reference: "patients") { id } }', 'VIEWER'],
  models: ['{ models { totalCount } }', 'VIEWER'],
  modelVersion: ['{ modelVersion(reference: "risk") { id } }', 'VIEWER'],
  modelVersions: ['{ modelVersions { totalCount } }', 'VIEWER'],
  comparison: ['{ comparison(versions: ["risk"]) { rows } }', 'VIEWER'],
  run: [`{ run(id: "${id}") { id } }`, 'VIEWER'],
  runs: ['{ runs { totalCount } }', 'VIEWER'],
  runProgress: [`subscription { runProgress(id: "${id}") { id } }`, 'VIEWER'],
  datasetAdd: [
    `mutation { datasetAdd(input: { name: "more", uploadId: "none" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  modelTrain: [
    `mutation { modelTrain(input: { model: "risk", dataset: "patients" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  modelImport: [
    `mutation { modelImport(input: { model: "risk", dataset: "patients", uploadId: "none" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  versionEvaluate: [
    `mutation { versionEvaluate(input: { version: "risk", dataset: "patients" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  runCancel: [`mutation { runCancel(id: "${id}") ${ERRORS} }`, 'CONTRIBUTOR'],
  runGroup: [`{ runGroup(id: "${group}") { status metrics { mean } } }`, 'VIEWER'],
  runGroupTrain: [
    `mutation { runGroupTrain(input: { model: "risk", dataset: "patients" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  runGroupCancel: [`mutation { runGroupCancel(id: "${group}") ${ERRORS} }`, 'CONTRIBUTOR'],
  auditEvents: ['{ auditEvents { totalCount } }', 'REVIEWER'],
  projectCreate: [`mutation { projectCreate(name: "new") ${ERRORS} }`, 'OPERATOR'],
};
const RANKS = ['ANYONE', ...ROLES, 'OPERATOR'];

test('the table above covers every operation in the schema', () => {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  expect(Object.keys(OPERATIONS).toSorted()).toEqual(
    roots.flatMap((root) => Object.keys(root.getFields())).toSorted(),
  );
});

describe.each(Object.entries(OPERATIONS))('%s', (_, [query, least]) => {
  const paths = query.startsWith('subscription')
    ? ['/graphql/stream']
    : ['/graphql', '/graphql/stream'];

  test('needs a valid key or session', async () => {
    for (const headers of [
      {},
      { authorization: `Bearer ${'0'.repeat(64)}` },
      { cookie: 'session_token=x' },
    ]) {
      for (const path of paths) expect((await post(path, query, headers)).status).toBe(401);
    }
  });

  test.each([['ANYONE', outsider], ...Object.entries(users)])(
    'is allowed or refused for %s',
    async (rank, { key }) => {
      const allowed = RANKS.indexOf(rank) >= RANKS.indexOf(least);
      for (const path of paths) {
        const before = await registry.db.auditEvent.count();
        const body = await (await post(path, query, { authorization: `Bearer ${key}` })).text();
        // A run in another project is not even said to exist.
        const refused =
          body.includes('FORBIDDEN') || (body.includes('NOT_FOUND') && query.includes('(id: '));
        expect({ refused, failed: !refused && body.includes('"errors"') }).toEqual({
          refused: !allowed,
          failed: false,
        });
        expect(allowed || (await registry.db.auditEvent.count()) === before).toBe(true);
      }
    },
  );
});

test('an upload needs a contributor of that project', async () => {
  const upload = (client) =>
    client.upload('default', new Blob(['x'])).then(
      () => 'stored',
      ({ code }) => code,
    );
  const clients = [new Client(url), outsider.client, users.VIEWER.client, users.CONTRIBUTOR.client];
  expect(await Promise.all(clients.map(upload))).toEqual([
    'UNAUTHENTICATED',
    'FORBIDDEN',
    'FORBIDDEN',
    'stored',
  ]);
});

test("an evaluation's files need a viewer of its project, and arrive only with their hash", async () => {
  const { run } = await users.VIEWER.client.request(
    `{ run(id: "${id}") { evaluation { sha256 predictionsPath mapsPath } } }`,
    {},
  );
  const { sha256, predictionsPath, mapsPath } = run.evaluation;
  const download = (client, path = predictionsPath) =>
    text(client.download(path)).catch(({ code }) => code);
  const { client } = users.VIEWER;
  expect(
    await Promise.all([new Client(url), outsider.client, client].map((each) => download(each))),
  ).toEqual(['UNAUTHENTICATED', 'NOT_FOUND', `${id}predictions.parquet`]);
  expect(mapsPath).toBeNull();
  expect(await download(client, predictionsPath.replace('predictions.parquet', 'maps.npz'))).toBe(
    'NOT_FOUND',
  );
  await registry.objects.client.putObject(registry.objects.bucket, `sha256/${sha256}`, 'changed');
  expect(await download(client)).toBe('UNREACHABLE');
});

test('the first admin has no password, and a key that is stored hashed and is not rationed', async () => {
  expect(await registry.db.account.count()).toBe(0);
  expect(JSON.stringify(await registry.db.apikey.findMany())).not.toContain(adminKey);
  const admin = new Client(url, adminKey);
  await Promise.all(
    Array.from({ length: 30 }, () => admin.request('{ models { totalCount } }', {})),
  );
  const { projectCreate } = await admin.request(
    'mutation { projectCreate(name: "made") { project { name } } }',
    {},
  );
  expect(projectCreate.project.name).toBe('made');
});

test('nobody can sign up, or ask for a link, without signing in', async () => {
  for (const path of ['sign-up/email', 'sign-in/magic-link', 'api-key/create'])
    expect((await post(`/auth/${path}`, '')).status).toBe(404);
});

test('a sign-in link works once, and its session only from our own origin', async () => {
  const { signInLinkCreate } = await users.VIEWER.client.request(
    'mutation { signInLinkCreate { url } }',
    {},
  );
  const open = async () =>
    (await fetch(signInLinkCreate.url, { redirect: 'manual' })).headers.getSetCookie().join();
  const cookie = await open();
  expect(cookie).toContain('HttpOnly');
  expect(await open()).toBe('');

  const viewer = (origin) =>
    post('/graphql', '{ viewer { user { name } } }', { cookie: cookie.split(';')[0], origin });
  expect(await (await viewer(url)).json()).toEqual({
    data: { viewer: { user: { name: 'VIEWER' } } },
  });
  expect((await viewer('http://127.0.0.1:1')).status).toBe(403);
});
