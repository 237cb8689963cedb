import { randomUUID } from 'node:crypto';

import { checkText } from '@credence/contracts';

import type { Change } from '../audit/change.ts';
import type { Role } from '../generated/client.ts';
import { insertKey } from './keys.ts';
import { inDays } from './secrets.ts';

const KEY_DAYS = 365;
/** better-auth's name for the provider of an account that has a password. */
export const PASSWORD = 'credential';

/** Someone who brings an invitation's token, or a reset's. */
export interface Newcomer {
  token: string;
  name?: string | undefined;
  /** With none, they get a key. */
  passwordHash?: string | undefined;
}

export interface Joined {
  email: string;
  project: string;
  role: Role;
  key: string | null;
}

export const checkUserName = (name: string): string => checkText(name, 'A name', { most: 100 });

/** Gives the member who makes the change a password, or else an unscoped key. */
export async function giveWayIn(
  it: Change,
  keyName: string,
  password: string | undefined,
): Promise<Joined> {
  const { tx, userId, projectId } = it;
  const { user, project, role } = await tx.membership.findFirstOrThrow({
    where: { userId, projectId },
    include: { user: true, project: true },
  });
  const member = { email: user.email, project: project.name, role };
  if (password === undefined) {
    const { secret } = await insertKey(it, { name: keyName, userId, expiresAt: inDays(KEY_DAYS) });
    return { ...member, key: secret };
  }
  await tx.account.create({
    data: { id: randomUUID(), userId, accountId: userId, providerId: PASSWORD, password },
  });
  return { ...member, key: null };
}
