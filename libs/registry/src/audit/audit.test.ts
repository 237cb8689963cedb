import { cpSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { expect, inject, test } from 'vitest';

import { scratchPath } from '../../../../test/support/files.ts';
import { team } from '../../../../test/support/governance.ts';
import { registry, settings } from '../../../../test/support/registry.ts';
import { emptyStorage, runSql } from '../../../../test/support/storage.ts';
import {
  addComment,
  callerOfKey,
  ensureFirstAdmin,
  getModelVersion,
  migrate,
  openRegistry,
  setAlias,
  verifyLog,
  verifyObjects,
} from '../index.ts';

const sql = (text) => runSql(settings.CREDENCE_DATABASE_URL, text);

async function recorded() {
  const { project, admin, version, policy } = await team(100);
  for (let i = 0; i < 2; i++)
    await setAlias(admin, { project, version: await version('risk'), alias: 'staging' });
  await policy('risk');
  const { id, modelId } = await getModelVersion(admin, project, 'risk@1');
  return { admin, project, id, modelId, own: `"projectId" = '${admin.memberships[0].project.id}'` };
}

test.each(['Asia/Kolkata', 'America/Los_Angeles'])(
  'times are true, and the log verifies, in a database whose zone is %s',
  async (zone) => {
    const own = await emptyStorage(inject('storage'));
    const url = own.CREDENCE_DATABASE_URL;
    await runSql(url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET TimeZone = '${zone}'`);
    await using zoned = await openRegistry(own, () => {});
    await ensureFirstAdmin(zoned, 'key');
    expect((await verifyLog(await callerOfKey(zoned, 'key'), 'default')).problems).toEqual([]);

    const datedByDatabase = await zoned.db.auditEvent.findFirst();
    const [datedByPrisma] = await runSql(url, 'SELECT "createdAt" FROM "User"');
    for (const { createdAt } of [datedByDatabase, datedByPrisma])
      expect(Math.abs(createdAt - Date.now())).toBeLessThan(10 * 60_000);
  },
);

test('the log is one chain under any text and any number of writers', async () => {
  const { admin, project } = await recorded();
  const before = await verifyLog(admin, project);
  const texts = ['line\nbreak', '"quoted" \\ 模型 😀', '1e400'];
  await Promise.all(
    Array.from({ length: 30 }, (_, i) =>
      addComment(admin, { project, version: 'risk', text: texts[i % 3] }),
    ),
  );
  expect(await verifyLog(admin, project, before.head)).toMatchObject({
    events: before.events + 30,
    problems: [],
  });
  expect((await verifyLog(admin, project, 'f'.repeat(64))).problems).toEqual([
    expect.stringContaining('rewritten or cut'),
  ]);
});

test.each(['AuditEvent', 'AliasMove', 'Policy', 'Review'])(
  'the database refuses to change %s',
  async (table) => {
    for (const statement of [
      `UPDATE "${table}" SET id = id`,
      `DELETE FROM "${table}"`,
      `TRUNCATE "${table}" CASCADE`,
    ])
      await expect(sql(statement)).rejects.toThrow('is append-only');
  },
);

test.each([
  [
    'Event 3 no longer has its hash.',
    ({ own }) => `UPDATE "AuditEvent" SET "createdAt" = now() WHERE ${own} AND sequence = 3`,
  ],
  ['The log lacks event 3.', ({ own }) => `DELETE FROM "AuditEvent" WHERE ${own} AND sequence = 3`],
  [
    'The log ends at event',
    ({ own }) => `DELETE FROM "AuditEvent" WHERE ${own} AND action = 'policy.set'`,
  ],
  [
    'Version risk@1 is not as',
    ({ id }) => `UPDATE "ModelVersion" SET sha256 = 'other' WHERE id = '${id}'`,
  ],
  [
    'An evaluation of risk@1 is not as',
    ({ id }) => `UPDATE "Evaluation" SET sha256 = 'other' WHERE "modelVersionId" = '${id}'`,
  ],
  [
    'The holder of risk@staging is not as',
    ({ id, modelId }) => `UPDATE "Alias" SET "versionId" = '${id}' WHERE "modelId" = '${modelId}'`,
  ],
  [
    'The history of risk@staging is not as',
    ({ id }) => `UPDATE "AliasMove" SET "createdAt" = now() WHERE "versionId" = '${id}'`,
  ],
  [
    'The policy of risk@production is not as',
    ({ own }) => `UPDATE "Policy" SET rules = rules || '{"approvals": 0}' WHERE ${own}`,
  ],
])('with the triggers off, a change is found: %s', async (problem, statement) => {
  const made = await recorded();
  await sql(`SET session_replication_role = replica; ${statement(made)}`);
  expect((await verifyLog(made.admin, made.project)).problems).toContainEqual(
    expect.stringContaining(problem),
  );
});

test('an object that was overwritten or removed is named by its hash', async () => {
  const { admin, project, id } = await recorded();
  const { client, bucket } = registry.objects;
  const { sha256, evaluations } = await registry.db.modelVersion.findUnique({
    where: { id },
    include: { evaluations: true },
  });
  expect(await verifyObjects(admin, project)).toMatchObject({ objects: 10, problems: [] });
  await client.putObject(bucket, `sha256/${sha256}`, 'changed');
  await client.removeObject(bucket, `sha256/${evaluations[0].sha256}`);
  expect((await verifyObjects(admin, project)).problems).toEqual(
    expect.arrayContaining([
      expect.stringContaining(
        `risk@1: The stored object with SHA-256 ${sha256} no longer has that hash`,
      ),
      expect.stringContaining(`${evaluations[0].sha256} is missing`),
    ]),
  );
});

test("the first release's keys still work, and its events join the chain", async () => {
  const old = await emptyStorage(inject('storage'));
  const folder = scratchPath();
  cpSync('prisma/migrations/0001_registry', `${folder}/0001_registry`, { recursive: true });
  await migrate(old.CREDENCE_DATABASE_URL, pathToFileURL(`${folder}/`));
  await runSql(
    old.CREDENCE_DATABASE_URL,
    `
    INSERT INTO "User" (id, name, email, "updatedAt") VALUES ('u', 'Admin', 'admin@credence.invalid', now());
    INSERT INTO "Project" (id, name) VALUES ('p', 'default');
    INSERT INTO "Membership" VALUES ('u', 'p', 'ADMIN');
    INSERT INTO "Apikey" (id, "referenceId", key, "updatedAt") VALUES ('k', 'u', 'K7gNU3sdo-OL0wNhqoVWhr3g6s1xYv72ol_pe_Unols', now());
    INSERT INTO "AuditEvent" (id, "projectId", "actorId", action, subject, details, "createdAt") VALUES
      ('b', 'p', 'u', 'run.create', 'r', '{"kind": "INGEST"}', '2027-01-02'), ('a', 'p', 'u', 'project.create', 'default', '{}', '2027-01-01');
  `,
  );
  await using upgraded = await openRegistry(old, () => {});
  expect(await verifyLog(await callerOfKey(upgraded, 'secret'), 'default')).toMatchObject({
    events: 2,
    problems: [],
  });
  expect(await upgraded.db.auditEvent.findUnique({ where: { id: 'a' } })).toMatchObject({
    sequence: 1,
    createdAt: new Date('2027-01-01'),
  });
});
