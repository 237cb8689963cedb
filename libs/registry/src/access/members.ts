import { randomUUID } from 'node:crypto';

import { checkName, conflict, notFound, quote } from '@credence/contracts';

import { changeAs, type Change } from '../audit/change.ts';
import type { Membership, Role, User } from '../generated/client.ts';
import type { Transaction } from '../storage/database.ts';
import { authorize, type Caller } from './caller.ts';

export type Member = Membership & { user: User };

/** How a user is named in commands and records. A person chooses their own name, so it will not do. */
export const handleOf = ({ isService, name, email }: User): string => (isService ? name : email);

export const listMembers = (caller: Caller, project: string): Promise<Member[]> =>
  caller.registry.db.membership.findMany({
    where: { projectId: authorize(caller, project, 'read') },
    include: { user: true },
    orderBy: { userId: 'asc' },
  });

/** @param who An email address, a service account's name, or an id. */
export async function getMember(tx: Transaction, projectId: string, who: string): Promise<Member> {
  const user = { OR: [{ id: who }, { email: who.toLowerCase() }, { isService: true, name: who }] };
  const member = await tx.membership.findFirst({
    where: { projectId, user },
    include: { user: true },
  });
  if (member) return member;
  throw notFound(`The project has no member ${quote(who)}. "credence user list" names them.`);
}

export async function addMember(
  { tx, projectId, record }: Change,
  user: User,
  role: Role,
  invitedBy?: string,
): Promise<Member> {
  await record('member.add', handleOf(user), { user: user.id, role, invitedBy });
  return tx.membership.create({
    data: { projectId, userId: user.id, role },
    include: { user: true },
  });
}

export function createServiceAccount(
  caller: Caller,
  { project, name, role }: { project: string; name: string; role: Role },
): Promise<Member> {
  const projectId = authorize(caller, project, 'administer');
  const account = { name: checkName(name), isService: true };
  return changeAs(caller, projectId, async (it) => {
    if (await it.tx.membership.findFirst({ where: { projectId, user: account } }))
      throw conflict(`There is already a service account named ${name}.`);
    const user = await it.tx.user.create({
      data: { ...account, email: `${randomUUID()}@credence.invalid` },
    });
    return addMember(it, user, role);
  });
}

/** @param role Null removes the member. What they made stays. */
export function changeMember(
  caller: Caller,
  { project, member: who, role }: { project: string; member: string; role: Role | null },
): Promise<Member> {
  const projectId = authorize(caller, project, 'administer');
  return changeAs(caller, projectId, async ({ tx, record }) => {
    const member = await getMember(tx, projectId, who);
    const where = { projectId, userId: member.userId };
    await (role
      ? tx.membership.updateMany({ where, data: { role } })
      : tx.membership.deleteMany({ where }));
    const admins = { projectId, role: 'ADMIN', user: { isService: false } } as const;
    if ((await tx.membership.count({ where: admins })) === 0)
      throw conflict('A project needs a person as its admin. First make someone else one.');

    // Whoever made a key or an invitation may have kept it, so it goes with the right to make it.
    const made = { projectId, createdById: member.userId };
    const lapsing = role
      ? { ...made, userId: { not: member.userId } }
      : { projectId, OR: [made, where] };
    const revoked =
      role === 'ADMIN'
        ? []
        : await tx.apiKey.updateManyAndReturn({
            where: { ...lapsing, revokedAt: null },
            data: { revokedAt: new Date() },
          });
    if (role !== 'ADMIN') await tx.invitation.deleteMany({ where: made });
    await record(role ? 'member.change' : 'member.remove', handleOf(member.user), {
      from: member.role,
      role,
      revokedKeys: revoked.map(({ id }) => id),
    });
    return { ...member, role: role ?? member.role };
  });
}
