import { badInput, checkText, conflict, forbidden, notFound, quote } from '@credence/contracts';

import { change, changeAs, type Change } from '../audit/change.ts';
import type { ApiKey, Prisma, Role } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import {
  authorize,
  authorizeUnscoped,
  hasRight,
  lesserRole,
  loadCaller,
  type Caller,
} from './caller.ts';
import { getMember } from './members.ts';
import { hashSecret, inDays, newSecret } from './secrets.ts';

const MOST_DAYS = 3650;
/** A key's last use is recorded no more finely, which spares most requests a write. */
const USE_INTERVAL_MS = 60_000;

const unexpired = (): Prisma.ApiKeyWhereInput => ({
  revokedAt: null,
  OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }],
});

export async function callerOfKey(registry: Registry, secret: string): Promise<Caller | undefined> {
  const hash = hashSecret(secret);
  const caller = await registry.whileUnchanged.read(`key ${hash}`, () =>
    loadKeyHolder(registry, hash),
  );
  // Time passes with nothing committed.
  return Number(caller?.key!.expiresAt ?? Infinity) > Date.now() ? caller : undefined;
}

async function loadKeyHolder(registry: Registry, hash: string): Promise<Caller | undefined> {
  const { db } = registry;
  const key = await db.apiKey.findFirst({ where: { hash, ...unexpired() } });
  if (!key) return undefined;
  if (Date.now() - Number(key.usedAt) > USE_INTERVAL_MS)
    await db.apiKey.update({ where: { id: key.id }, data: { usedAt: new Date() } });
  const caller = await loadCaller(registry, key.userId, key);
  return caller && { ...caller, memory: new Map() };
}

/** For a long stream, whose caller may lose a role or a key meanwhile. */
export async function mayStillRead(
  { registry, user, key }: Caller,
  projectId: string,
): Promise<boolean> {
  const { db } = registry;
  if (key && (await db.apiKey.count({ where: { id: key.id, ...unexpired() } })) === 0) return false;
  return (await db.membership.count({ where: { userId: user.id, projectId } })) > 0;
}

export interface KeyRequest {
  project: string;
  name: string;
  days: number;
  /** By default, all that its user may do there. */
  role?: Role | null | undefined;
  serviceAccount?: string | null | undefined;
  unscoped: boolean;
}

export interface NewKey {
  key: ApiKey;
  /** Not stored. */
  secret: string;
}

export async function createKey(caller: Caller, request: KeyRequest): Promise<NewKey> {
  const { project, days, role, serviceAccount, unscoped } = request;
  const projectId = authorize(caller, project, serviceAccount ? 'administer' : 'read');
  authorizeUnscoped(caller, 'make keys');
  const name = checkText(request.name, "A key's name", { most: 100 });
  if (!(days > 0 && days <= MOST_DAYS)) throw badInput(`A key lasts for up to ${MOST_DAYS} days.`);
  if (unscoped && (role || serviceAccount))
    throw badInput('An unscoped key is your own, and has no role.');
  const holder = await getMember(caller.registry.db, projectId, serviceAccount ?? caller.user.id);
  if (serviceAccount && !holder.user.isService)
    throw forbidden(`${quote(serviceAccount)} is a person, and only they can make their keys.`);
  if (role && lesserRole(role, holder.role) !== role)
    throw badInput(`A key cannot be a ${role}, as its user is a ${holder.role}.`);

  return changeAs(caller, projectId, (it) =>
    insertKey(it, {
      name,
      userId: holder.userId,
      expiresAt: inDays(days),
      ...(!unscoped && { projectId, role: role ?? holder.role }),
    }),
  );
}

export async function insertKey(
  { tx, userId: createdById, record }: Change,
  data: Omit<Prisma.ApiKeyUncheckedCreateInput, 'hash' | 'createdById'>,
  secret = newSecret('credence'),
): Promise<NewKey> {
  const key = await tx.apiKey.create({ data: { ...data, createdById, hash: hashSecret(secret) } });
  const { name, userId: user, role, expiresAt } = key;
  await record('apiKey.create', key.id, { name, user, role, expiresAt });
  return { key, secret };
}

/** The caller's own, and for an admin all that are scoped to the project. */
export function listKeys(caller: Caller, project: string): Promise<ApiKey[]> {
  const projectId = authorize(caller, project, 'read');
  const own = caller.key?.projectId ? { id: caller.key.id } : { userId: caller.user.id };
  return caller.registry.db.apiKey.findMany({
    where: { OR: [own, ...(hasRight(caller, projectId, 'administer') ? [{ projectId }] : [])] },
    orderBy: { id: 'asc' },
  });
}

export async function revokeKey(caller: Caller, project: string, id: string): Promise<ApiKey> {
  const key = (await listKeys(caller, project)).find((each) => each.id === id);
  if (!key) throw notFound(`There is no key ${quote(id)} that you may revoke.`);
  const actor = {
    projectId: key.projectId ?? authorize(caller, project, 'read'),
    userId: caller.user.id,
    keyId: caller.key?.id,
  };
  return change(caller.registry, actor, async ({ tx, record }) => {
    const [revoked] = await tx.apiKey.updateManyAndReturn({
      where: { id, revokedAt: null },
      data: { revokedAt: new Date() },
    });
    if (!revoked) throw conflict('That key has already been revoked.');
    const ways = [
      { accounts: { some: {} } },
      { apiKeys: { some: { projectId: null, ...unexpired() } } },
    ];
    if (!key.projectId && (await tx.user.count({ where: { id: key.userId, OR: ways } })) === 0)
      throw conflict('That key is your only way in. First make another, with --unscoped.');
    await record('apiKey.revoke', id, { name: key.name });
    return revoked;
  });
}
