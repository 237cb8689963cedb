import { conflict, forbidden, notFound, quote } from '@credence/contracts';

import { changeIn, type Actor, type Change } from '../audit/change.ts';
import type { User } from '../generated/client.ts';
import { containing } from '../paging.ts';
import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import { forgetFailures } from './attempts.ts';
import { authorizeUnscoped, type Caller } from './caller.ts';
import { checkUserName, giveWayIn, PASSWORD, type Joined, type Newcomer } from './entry.ts';
import { invitationsOf, redeem } from './invitations.ts';
import { hashSecret, inDays, newSecret } from './secrets.ts';

// Whoever makes a reset could use it, and act in its person's name. So only an operator can, each of
// the person's projects records it, and its use shuts them out, which they will notice.

const RESET_DAYS = 1;

export const isResetToken = (token: string): boolean => token.startsWith('reset_');

/** Resets are kept beside better-auth's own tokens, which it clears away once they expire. */
const identifierOf = (token: string): string => `reset:${hashSecret(token)}`;

/** A change in each project that a person is in, or is invited to. One order of locks rules out a deadlock. */
async function changesAbout(
  registry: Registry,
  tx: Transaction,
  { id: userId, email }: User,
  actor: Omit<Actor, 'projectId'>,
): Promise<Change[]> {
  const places = [
    ...(await tx.membership.findMany({ where: { userId } })),
    ...(await invitationsOf({ db: tx }, email)),
  ];
  if (places.length === 0)
    throw conflict(`${email} is in no project, and needs an invitation first.`);
  const changes = [];
  for (const projectId of new Set(places.map((each) => each.projectId).toSorted()))
    changes.push(await changeIn(registry, tx, { ...actor, projectId }));
  return changes;
}

/** For a person who has lost their password or key. Replaces any earlier reset of theirs. The token is not stored. */
export async function createReset(
  caller: Caller,
  email: string,
): Promise<{ token: string; expiresAt: Date }> {
  const { registry, user: operator, key } = caller;
  if (!operator.isOperator) throw forbidden("Only an operator may reset a person's account.");
  authorizeUnscoped(caller, 'reset accounts');
  const user = await registry.db.user.findFirst({
    where: { email: email.trim().toLowerCase(), isService: false },
    include: { accounts: true },
  });
  if (!user) throw notFound(`No person has the address ${quote(email)}.`);
  if (user.isOperator)
    throw conflict("An operator gets back in with a new key in the server's secrets.");
  if (user.accounts.some(({ providerId }) => providerId !== PASSWORD))
    throw conflict(`${user.email} uses single sign-on, so their provider must let them back in.`);

  const [id, token, expiresAt] = [`reset:${user.id}`, newSecret('reset'), inDays(RESET_DAYS)];
  const reset = { identifier: identifierOf(token), value: user.id, expiresAt };
  return registry.db.$transaction(async (tx) => {
    const actor = { userId: operator.id, keyId: key?.id };
    for (const { record } of await changesAbout(registry, tx, user, actor))
      await record('reset.create', user.email);
    await tx.verification.upsert({ where: { id }, create: { id, ...reset }, update: reset });
    return { token, expiresAt };
  });
}

/** Ends every way in that could make another. Returns the ids of the keys among them. */
async function shutOut(tx: Transaction, { id: userId, email }: User): Promise<string[]> {
  await tx.account.deleteMany({ where: { userId } });
  await tx.session.deleteMany({ where: { userId } });
  // A sign-in link's value is JSON that holds its address.
  await tx.verification.deleteMany({ where: { value: containing(`"email":"${email}"`) } });
  const revoked = await tx.apiKey.updateManyAndReturn({
    where: { userId, projectId: null, revokedAt: null },
    data: { revokedAt: new Date() },
  });
  return revoked.map(({ id }) => id);
}

const spent = (): Error => notFound('That reset has been used, or has expired. Ask for another.');

/** The operator has vouched for the address, so its open invitations are taken up too. */
export function redeemReset(
  registry: Registry,
  { token, name, passwordHash }: Newcomer,
): Promise<Joined> {
  const where = { identifier: identifierOf(token), expiresAt: { gt: new Date() } };
  return registry.db.$transaction(async (tx) => {
    const reset = await tx.verification.findFirst({ where });
    if (!reset) throw spent();
    const user = await tx.user.findUniqueOrThrow({ where: { id: reset.value } });
    const changes = await changesAbout(registry, tx, user, { userId: user.id });
    if ((await tx.verification.deleteMany({ where })).count === 0) throw spent();

    const revokedKeys = await shutOut(tx, user);
    await forgetFailures(tx, user.email);
    await tx.user.update({
      where: { id: user.id },
      data: { name: name ? checkUserName(name) : undefined },
    });
    const invitations = await invitationsOf({ db: tx }, user.email);
    for (const it of changes) {
      await it.record('reset.use', user.email, { revokedKeys });
      const invitation = invitations.find(({ projectId }) => projectId === it.projectId);
      if (invitation) await redeem(it, invitation, user);
    }
    return giveWayIn(changes[0]!, 'reset', passwordHash);
  });
}
