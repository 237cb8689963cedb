import { randomUUID } from 'node:crypto';

import { badInput, conflict, forbidden, notFound, quote } from '@credence/contracts';
import { z } from 'zod';

import { change, changeAs, type Change } from '../audit/change.ts';
import type { Invitation, Prisma, Role, User } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import { authorize, authorizeUnscoped, type Caller } from './caller.ts';
import { checkUserName, giveWayIn, type Joined, type Newcomer } from './entry.ts';
import { addMember, type Member } from './members.ts';
import { hashSecret, inDays, newSecret } from './secrets.ts';

const INVITATION_DAYS = 7;

const open = (): Prisma.InvitationWhereInput => ({ expiresAt: { gt: new Date() } });

/** Replaces any earlier invitation of that address. The token is not stored. */
export function invite(
  caller: Caller,
  { project, email: given, role }: { project: string; email: string; role: Role },
): Promise<{ invitation: Invitation; token: string }> {
  const projectId = authorize(caller, project, 'administer');
  authorizeUnscoped(caller, 'invite people');
  const email = given.trim().toLowerCase();
  if (!z.email().max(254).safeParse(email).success)
    throw badInput(`${quote(given)} is not an email address.`);
  return changeAs(caller, projectId, async ({ tx, record }) => {
    if (await tx.membership.findFirst({ where: { projectId, user: { email } } }))
      throw conflict(`${email} is already a member. Change their role with "credence user role".`);
    await tx.invitation.deleteMany({ where: { projectId, email } });
    await record('invitation.create', email, { role });
    const token = newSecret('invitation');
    const secret = { hash: hashSecret(token), expiresAt: inDays(INVITATION_DAYS) };
    const invitation = await tx.invitation.create({
      data: { projectId, email, role, createdById: caller.user.id, ...secret },
    });
    return { invitation, token };
  });
}

export const listInvitations = (caller: Caller, project: string): Promise<Invitation[]> =>
  caller.registry.db.invitation.findMany({
    where: { projectId: authorize(caller, project, 'administer'), ...open() },
    orderBy: { id: 'asc' },
  });

export function revokeInvitation(
  caller: Caller,
  project: string,
  email: string,
): Promise<Invitation> {
  const projectId = authorize(caller, project, 'administer');
  return changeAs(caller, projectId, async ({ tx, record }) => {
    const found = await tx.invitation.findFirst({
      where: { projectId, email: email.toLowerCase() },
    });
    if (!found) throw notFound(`There is no invitation for ${quote(email)}.`);
    await record('invitation.revoke', found.email);
    return tx.invitation.delete({ where: { id: found.id } });
  });
}

const spent = (): Error =>
  notFound('That invitation has been used, has expired or was revoked. Ask for another.');

async function invitationOf({ db }: Registry, token: string): Promise<Invitation> {
  const invitation = await db.invitation.findFirst({
    where: { hash: hashSecret(token), ...open() },
  });
  if (!invitation) throw spent();
  return invitation;
}

export async function redeem(
  it: Change,
  { id, role, createdById }: Invitation,
  user: User,
): Promise<Member> {
  if ((await it.tx.invitation.deleteMany({ where: { id } })).count === 0) throw spent();
  return addMember(it, user, role, createdById);
}

/** For someone who has an account. */
export async function acceptInvitation(caller: Caller, token: string): Promise<Member> {
  authorizeUnscoped(caller, 'accept invitations');
  const invitation = await invitationOf(caller.registry, token);
  if (invitation.email !== caller.user.email)
    throw forbidden(
      `That invitation is for ${invitation.email}, and you are ${caller.user.email}.`,
    );
  return changeAs(caller, invitation.projectId, (it) => redeem(it, invitation, caller.user));
}

/** Makes an account. A token never opens one that exists, as whoever sent it has seen it. */
export async function joinWithInvitation(
  registry: Registry,
  { token, name: given, passwordHash }: Newcomer,
): Promise<Joined> {
  const invitation = await invitationOf(registry, token);
  const { email, projectId } = invitation;
  const name = checkUserName(given || email.split('@')[0]!);
  const userId = randomUUID();
  return change(registry, { projectId, userId }, async (it) => {
    const [user] = await it.tx.user.createManyAndReturn({
      data: { id: userId, name, email, emailVerified: true },
      skipDuplicates: true,
    });
    if (!user)
      throw conflict(`${email} has an account. Sign in to it, then accept the invitation.`);
    await redeem(it, invitation, user);
    return giveWayIn(it, 'invitation', passwordHash);
  });
}

export const invitationsOf = ({ db }: { db: Transaction }, email: string): Promise<Invitation[]> =>
  db.invitation.findMany({ where: { email: email.toLowerCase(), ...open() } });

/** For a user whose address an identity provider has vouched for, and who so needs no token. */
export async function claimInvitations(registry: Registry, userId: string): Promise<void> {
  const user = await registry.db.user.findUniqueOrThrow({ where: { id: userId } });
  for (const invitation of await invitationsOf(registry, user.email))
    await change(registry, { projectId: invitation.projectId, userId }, (it) =>
      redeem(it, invitation, user),
    );
}
