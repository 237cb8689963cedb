import { checkName, CredenceError } from '@credence/contracts';

import { audit } from '../audit/events.ts';
import type { Project } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import type { Caller } from './caller.ts';

const FIRST_ADMIN = { name: 'Admin', email: 'admin@credence.invalid' };

/** On the first start, makes an admin with no password, a key for them, and the project `default`. */
export async function ensureFirstAdmin({ db }: Registry, keyHash: string): Promise<void> {
  await db.$transaction(async (tx) => {
    // Several replicas may start together.
    await tx.$executeRaw`LOCK TABLE "User" IN SHARE ROW EXCLUSIVE MODE`;
    if (await tx.user.findFirst()) return;
    const admin = await tx.user.create({
      data: { ...FIRST_ADMIN, emailVerified: true, isOperator: true },
    });
    await tx.apikey.create({ data: { name: 'first start', referenceId: admin.id, key: keyHash } });
    await insertProject(tx, 'default', admin.id);
  });
}

export async function createProject({ registry, user }: Caller, name: string): Promise<Project> {
  if (!user.isOperator)
    throw new CredenceError('FORBIDDEN', 'Only an operator may create a project.');
  return registry.db.$transaction((tx) => insertProject(tx, checkName(name), user.id));
}

async function insertProject(tx: Transaction, name: string, userId: string): Promise<Project> {
  const [project] = await tx.project.createManyAndReturn({ data: { name }, skipDuplicates: true });
  if (!project) throw new CredenceError('CONFLICT', `There is already a project named ${name}.`);
  await tx.membership.create({ data: { projectId: project.id, userId, role: 'ADMIN' } });
  await audit(tx, { projectId: project.id, createdById: userId }, 'project.create', name);
  return project;
}
