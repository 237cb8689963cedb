import { checkName, conflict, forbidden } from '@credence/contracts';

import { changeIn } from '../audit/change.ts';
import type { Project } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import { authorizeUnscoped, type Caller } from './caller.ts';
import { insertKey } from './keys.ts';
import { hashSecret } from './secrets.ts';

const FIRST_ADMIN = { name: 'Admin', email: 'admin@credence.invalid' };

/**
 * On the first start, makes an admin with no password, and the project `default`.
 * A key that is new becomes theirs, which is the way back in when the old one is lost.
 */
export async function ensureFirstAdmin(registry: Registry, secret: string): Promise<void> {
  await registry.db.$transaction(async (tx) => {
    // Several replicas may start together.
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('credence first admin'))`;
    if (await tx.apiKey.findUnique({ where: { hash: hashSecret(secret) } })) return;
    const { id: userId } = await tx.user.upsert({
      where: { email: FIRST_ADMIN.email },
      create: { ...FIRST_ADMIN, emailVerified: true, isOperator: true },
      update: {},
    });
    const { id: projectId } =
      (await tx.project.findUnique({ where: { name: 'default' } })) ??
      (await insertProject(registry, tx, 'default', userId));
    const it = await changeIn(registry, tx, { projectId, userId });
    await insertKey(it, { name: 'first start', userId }, secret);
  });
}

export async function createProject(caller: Caller, name: string): Promise<Project> {
  const { registry, user, key } = caller;
  if (!user.isOperator) throw forbidden('Only an operator may create a project.');
  authorizeUnscoped(caller, 'create projects');
  return registry.db.$transaction((tx) =>
    insertProject(registry, tx, checkName(name), user.id, key?.id),
  );
}

async function insertProject(
  registry: Registry,
  tx: Transaction,
  name: string,
  userId: string,
  keyId?: string,
): Promise<Project> {
  const [project] = await tx.project.createManyAndReturn({ data: { name }, skipDuplicates: true });
  if (!project) throw conflict(`There is already a project named ${name}.`);
  await tx.membership.create({ data: { projectId: project.id, userId, role: 'ADMIN' } });
  const { record } = await changeIn(registry, tx, { projectId: project.id, userId, keyId });
  await record('project.create', name);
  return project;
}
