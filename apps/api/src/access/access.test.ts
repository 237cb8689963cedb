import { text } from 'node:stream/consumers';

import { Client } from '@credence/client';
import {
  createKey,
  loadCaller,
  requestPromotion,
  scoreUpload,
  setAlias,
  trainGroup,
} from '@credence/registry';
import { describe, expect, test } from 'vitest';

import { keyHolder, post, url } from '../../../../test/support/api.ts';
import {
  registry,
  submitDataset,
  submitImport,
  upload,
  work,
} from '../../../../test/support/registry.ts';
import { schema } from '../graphql/schema.ts';
import { DOWNLOADS } from '../http/files.ts';

const ROLES = ['VIEWER', 'CONTRIBUTOR', 'REVIEWER', 'ADMIN'];
const users = Object.fromEntries(
  await Promise.all(ROLES.map(async (role) => [role, await keyHolder(role, 'default')])),
);
const outsider = await keyHolder('ADMIN', 'elsewhere');
/** An admin's keys that are scoped to each role, and to another project of theirs. */
const owner = await keyHolder('ADMIN', 'default');
const scoped = async (role, project = 'default') =>
  (
    await createKey(await loadCaller(registry, owner.user.id), {
      project,
      role,
      name: 'scoped',
      days: 1,
    })
  ).secret;
await registry.db.membership.create({
  data: { userId: owner.user.id, projectId: outsider.memberships[0].project.id, role: 'ADMIN' },
});
const CALLERS = [
  ['a member of another project', 'ANYONE', outsider.key],
  ['a key scoped to another project', 'ANYONE', await scoped('ADMIN', 'elsewhere')],
  ...ROLES.map((role) => [`a ${role}`, role, users[role].key]),
  ...(await Promise.all(
    ROLES.map(async (role) => [`a key scoped to ${role}`, role, await scoped(role)]),
  )),
];
await work(await submitDataset(users.ADMIN, 'patients'));
const { id } = await work(await submitImport(users.ADMIN, { model: 'risk' }));
await requestPromotion(users.ADMIN, { project: 'default', version: 'risk', alias: 'production' });
await setAlias(users.ADMIN, { project: 'default', version: 'risk', alias: 'live' });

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
  glossary: ['{ glossary { actions } }', 'ANYONE'],
  uploadPreview: ['{ uploadPreview(uploadId: "none") { label } }', 'CONTRIBUTOR'],
  workers: ['{ workers { id } }', 'ANYONE'],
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
  resetCreate: [`mutation { resetCreate(email: "a") ${ERRORS} }`, 'OPERATOR'],
  signInLinkCreate: ['mutation { signInLinkCreate { url } }', 'ANYONE'],
  model: ['{ model(name: "risk") { id } }', 'VIEWER'],
  members: ['{ members { role } }', 'VIEWER'],
  apiKeys: ['{ apiKeys { id } }', 'VIEWER'],
  holder: ['{ holder(model: "risk", alias: "production") { id } }', 'VIEWER'],
  aliasMoves: ['{ aliasMoves(model: "risk") { totalCount } }', 'VIEWER'],
  policy: ['{ policy(model: "risk") { alias } }', 'VIEWER'],
  policies: ['{ policies { alias } }', 'VIEWER'],
  promotion: ['{ promotion(number: 1) { id } }', 'VIEWER'],
  promotions: ['{ promotions { totalCount } }', 'VIEWER'],
  lineage: ['{ lineage(version: "risk") { truncated } }', 'VIEWER'],
  logVerification: ['{ logVerification { head } }', 'REVIEWER'],
  objectVerification: ['{ objectVerification { objects } }', 'REVIEWER'],
  predict: ['{ predict(version: "risk", rows: []) { warnings } }', 'VIEWER'],
  monitor: ['{ monitor(model: "risk", alias: "live") { period } }', 'VIEWER'],
  fileScore: [
    `mutation { fileScore(input: { version: "risk", uploadId: "none" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  invitations: ['{ invitations { id } }', 'ADMIN'],
  webhooks: ['{ webhooks { id } }', 'ADMIN'],
  invitationAccept: [`mutation { invitationAccept(token: "none") ${ERRORS} }`, 'ANYONE'],
  apiKeyCreate: [`mutation { apiKeyCreate(input: { name: "k" }) ${ERRORS} }`, 'VIEWER'],
  apiKeyRevoke: [`mutation { apiKeyRevoke(id: "none") ${ERRORS} }`, 'VIEWER'],
  predictionsReport: [
    `mutation { predictionsReport(input: { model: "risk", uploadId: "none" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  comparisonEvaluate: [
    `mutation { comparisonEvaluate(input: { versions: ["risk"] }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  versionUpdate: [
    `mutation { versionUpdate(input: { version: "risk@9" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  modelUpdate: [
    `mutation { modelUpdate(input: { model: "risk", description: "" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  commentAdd: [
    `mutation { commentAdd(input: { version: "risk@9", text: "t" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  aliasSet: [
    `mutation { aliasSet(input: { version: "risk@9", alias: "a" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  aliasRemove: [
    `mutation { aliasRemove(input: { model: "risk", alias: "a" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  promotionRequest: [
    `mutation { promotionRequest(input: { version: "risk@9", alias: "a" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  promotionEvaluate: [
    `mutation { promotionEvaluate(input: { version: "risk@9", alias: "a" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  promotionWithdraw: [
    `mutation { promotionWithdraw(input: { number: 9 }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  versionArchive: [
    `mutation { versionArchive(input: { version: "risk@9" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  datasetVersionArchive: [
    `mutation { datasetVersionArchive(input: { version: "risk@9" }) ${ERRORS} }`,
    'CONTRIBUTOR',
  ],
  promotionApprove: [`mutation { promotionApprove(input: { number: 9 }) ${ERRORS} }`, 'REVIEWER'],
  promotionReject: [`mutation { promotionReject(input: { number: 9 }) ${ERRORS} }`, 'REVIEWER'],
  aliasRollBack: [
    `mutation { aliasRollBack(input: { model: "risk", alias: "a" }) ${ERRORS} }`,
    'REVIEWER',
  ],
  policySet: [`mutation { policySet(input: { model: "other" }) ${ERRORS} }`, 'ADMIN'],
  policyRemove: [
    `mutation { policyRemove(input: { model: "other", reason: "r" }) ${ERRORS} }`,
    'ADMIN',
  ],
  versionDelete: [`mutation { versionDelete(input: { version: "risk@9" }) ${ERRORS} }`, 'ADMIN'],
  datasetVersionDelete: [
    `mutation { datasetVersionDelete(input: { version: "risk@9" }) ${ERRORS} }`,
    'ADMIN',
  ],
  storageReclaim: [`mutation { storageReclaim(graceHours: 1) ${ERRORS} }`, 'ADMIN'],
  invitationCreate: [
    `mutation { invitationCreate(input: { email: "a@example.invalid", role: VIEWER }) ${ERRORS} }`,
    'ADMIN',
  ],
  invitationRevoke: [`mutation { invitationRevoke(email: "a") ${ERRORS} }`, 'ADMIN'],
  memberUpdate: [
    `mutation { memberUpdate(input: { member: "a", role: VIEWER }) ${ERRORS} }`,
    'ADMIN',
  ],
  memberRemove: [`mutation { memberRemove(member: "a") ${ERRORS} }`, 'ADMIN'],
  serviceAccountCreate: [
    `mutation { serviceAccountCreate(input: { member: "s", role: VIEWER }) ${ERRORS} }`,
    'ADMIN',
  ],
  webhookCreate: [`mutation { webhookCreate(input: { url: "none" }) ${ERRORS} }`, 'ADMIN'],
  webhookDelete: [`mutation { webhookDelete(id: "none") ${ERRORS} }`, 'ADMIN'],
};
const NEED_AN_UNSCOPED_KEY = [
  'signInLinkCreate',
  'apiKeyCreate',
  'invitationCreate',
  'invitationAccept',
];
const RANKS = ['ANYONE', ...ROLES, 'OPERATOR'];

test('the table above covers every operation in the schema', () => {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  expect(Object.keys(OPERATIONS).toSorted()).toEqual(
    roots.flatMap((root) => Object.keys(root.getFields())).toSorted(),
  );
});

describe.each(Object.entries(OPERATIONS))('%s', (name, [query, least]) => {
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

  test.each(CALLERS)('is allowed or refused for %s', async (who, rank, key) => {
    const allowed =
      RANKS.indexOf(rank) >= RANKS.indexOf(least) &&
      !(who.includes('scoped') && NEED_AN_UNSCOPED_KEY.includes(name));
    for (const path of paths) {
      const before = await registry.db.auditEvent.count();
      const body = await (await post(path, query, { authorization: `Bearer ${key}` })).text();
      // A run in another project is not even said to exist.
      const refused =
        body.includes('FORBIDDEN') ||
        (body.includes('NOT_FOUND') && query.includes('(id: ') && !query.includes('"none"'));
      expect({
        refused,
        failed:
          !refused && body.includes('"errors"') && !/There are no rows|no such upload/.test(body),
      }).toEqual({
        refused: !allowed,
        failed: false,
      });
      expect(allowed || (await registry.db.auditEvent.count()) === before).toBe(true);
    }
  });
});

test('an upload needs a contributor of that project', async () => {
  const send = (client) =>
    client.upload('default', new Blob(['x'])).then(
      () => 'stored',
      ({ code }) => code,
    );
  const clients = [new Client(url), outsider.client, users.VIEWER.client, users.CONTRIBUTOR.client];
  expect(await Promise.all(clients.map(send))).toEqual([
    'UNAUTHENTICATED',
    'FORBIDDEN',
    'FORBIDDEN',
    'stored',
  ]);
});

describe('downloads', async () => {
  const uploadId = await upload(users.ADMIN, 'rows');
  const scoring = await work(
    await scoreUpload(users.ADMIN, {
      project: 'default',
      version: 'risk',
      uploadId,
      format: 'csv',
    }),
  );
  const { run, scored } = await users.VIEWER.client.request(
    `{ scored: run(id: "${scoring.id}") { scoring { resultsPath } } run(id: "${id}") { evaluation { sha256 predictionsPath mapsPath } datasetVersion { rowsPath } modelVersion { bundlePath sourcePath } } }`,
    {},
  );
  const { sha256, mapsPath, ...paths } = {
    ...run.evaluation,
    ...run.datasetVersion,
    ...run.modelVersion,
    ...scored.scoring,
  };
  const download = (key, path) =>
    text(new Client(url, key).download(path)).then(
      () => 'sent',
      ({ code }) => code,
    );

  test('these are all that the schema gives a path to, and that the server has a route for', () => {
    const fields = Object.values(schema.getTypeMap()).flatMap((type) =>
      Object.keys(type.getFields?.() ?? {}),
    );
    expect(fields.filter((name) => name.endsWith('Path')).toSorted()).toEqual(
      [...Object.keys(paths), 'mapsPath'].toSorted(),
    );
    expect(new Set(Object.values(paths).map((path) => path.split('/')[1]))).toEqual(
      new Set(Object.keys(DOWNLOADS)),
    );
  });

  test.each([
    ...Object.entries(paths),
    ['mapsPath', paths.predictionsPath.replace('predictions.parquet', 'maps.npz')],
  ])('%s needs a role in its project', async (name, path) => {
    expect(await download(undefined, path)).toBe('UNAUTHENTICATED');
    for (const [, rank, key] of CALLERS)
      expect(await download(key, path)).toBe(
        rank === 'ANYONE' || name === 'mapsPath' ? 'NOT_FOUND' : 'sent',
      );
  });

  test('a file arrives only with its hash', async () => {
    expect(mapsPath).toBeNull();
    await registry.objects.client.putObject(registry.objects.bucket, `sha256/${sha256}`, 'changed');
    expect(await download(users.VIEWER.key, paths.predictionsPath)).toBe('UNREACHABLE');
  });
});
