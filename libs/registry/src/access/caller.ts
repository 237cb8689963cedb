import { forbidden, notFound, quote } from '@credence/contracts';

import type { ApiKey, Project, Role, User } from '../generated/client.ts';
import type { Registry } from '../registry.ts';

export type Right = 'read' | 'write' | 'review' | 'administer';

const RIGHTS: Record<Role, Right[]> = {
  VIEWER: ['read'],
  CONTRIBUTOR: ['read', 'write'],
  REVIEWER: ['read', 'write', 'review'],
  ADMIN: ['read', 'write', 'review', 'administer'],
};

export const rolesWith = (right: Right): Role[] =>
  (Object.keys(RIGHTS) as Role[]).filter((role) => RIGHTS[role].includes(right));

export const rightsOf = (role: Role): Right[] => RIGHTS[role];

export const lesserRole = (a: Role, b: Role): Role => (RIGHTS[a].length < RIGHTS[b].length ? a : b);

/** A signed-in user. Every function that acts for one starts by calling `authorize`. */
export interface Caller {
  registry: Registry;
  user: User;
  /** Null for a session. */
  key: ApiKey | null;
  /** As far as the key's scope lets them count. */
  memberships: { role: Role; project: Project }[];
  /** Only on a caller that is dropped as soon as anything is committed. */
  memory?: Map<string, Promise<unknown>>;
}

/** For a read that a query repeats in request after request. */
export function remembered<T>({ memory }: Caller, key: string, load: () => Promise<T>): Promise<T> {
  if (memory?.has(key)) return memory.get(key) as Promise<T>;
  const value = load();
  memory?.set(key, value);
  value.catch(() => memory?.delete(key));
  return value;
}

export async function loadCaller(
  registry: Registry,
  userId: string,
  key: ApiKey | null = null,
): Promise<Caller | undefined> {
  const found = await registry.db.user.findUnique({
    where: { id: userId },
    include: {
      memberships: {
        where: { projectId: key?.projectId ?? undefined },
        include: { project: true },
        orderBy: { project: { name: 'asc' } },
      },
    },
  });
  if (!found) return undefined;
  const { memberships, ...user } = found;
  return {
    registry,
    user,
    key,
    memberships: memberships.map(({ role, project }) => ({
      role: lesserRole(role, key?.role ?? role),
      project,
    })),
  };
}

/** Who did something. A service account acts for the person who made the key that it used. */
export interface Maker {
  createdById: string;
  keyMakerId: string | null;
}

export const makerOf = ({ user, key }: Caller): Maker => ({
  createdById: user.id,
  keyMakerId: user.isService ? key!.createdById : null,
});

export function areSamePerson(a: Maker, b: Maker): boolean {
  return [a.createdById, a.keyMakerId].some(
    (id) => id && [b.createdById, b.keyMakerId].includes(id),
  );
}

export const hasRight = ({ memberships }: Caller, projectId: string, right: Right): boolean =>
  memberships.some(({ project, role }) => project.id === projectId && RIGHTS[role].includes(right));

/** Returns the project's id if the caller has this right in it. */
export function authorize({ memberships, key }: Caller, project: string, right: Right): string {
  const membership = memberships.find((each) => each.project.name === project);
  const who = key?.projectId ? 'With this key, you' : 'You';
  // The same answer whether or not the project exists, so that names cannot be probed.
  if (!membership) throw forbidden(`${who} have no role in a project named ${quote(project)}.`);
  if (RIGHTS[membership.role].includes(right)) return membership.project.id;
  throw forbidden(
    `${who} are a ${membership.role} in ${project}. This needs one of: ${rolesWith(right).join(', ')}.`,
  );
}

/** For a row that was found by its id. One in another project looks the same as none. */
export function authorizeFound<Row extends { projectId: string }>(
  caller: Caller,
  row: Row | null,
  what: string,
  right: Right,
): Row {
  const membership = caller.memberships.find(({ project }) => project.id === row?.projectId);
  if (!row || !membership) throw notFound(`There is no ${what} in your projects.`);
  authorize(caller, membership.project.name, right);
  return row;
}

/** For what all projects share, such as workers: a role in any one is enough. */
export function authorizeMember({ memberships }: Caller): void {
  if (memberships.length === 0) throw forbidden('You have no role in any project.');
}

/** For what would let a scoped key outgrow its scope. */
export function authorizeUnscoped({ key }: Caller, action: string): void {
  if (key?.projectId)
    throw forbidden(`A scoped key cannot ${action}. Use a session, or an unscoped key.`);
}
