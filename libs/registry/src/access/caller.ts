import { CredenceError, quote } from '@credence/contracts';

import type { Project, Role, User } from '../generated/client.ts';
import type { Registry } from '../registry.ts';

export type Right = 'read' | 'write' | 'audit';

const RIGHTS: Record<Role, Right[]> = {
  VIEWER: ['read'],
  CONTRIBUTOR: ['read', 'write'],
  REVIEWER: ['read', 'write', 'audit'],
  ADMIN: ['read', 'write', 'audit'],
};

/** A signed-in user. Every function that acts for one starts by calling `authorize`. */
export interface Caller {
  registry: Registry;
  user: User;
  memberships: { role: Role; project: Project }[];
}

export async function loadCaller(registry: Registry, userId: string): Promise<Caller | undefined> {
  const found = await registry.db.user.findUnique({
    where: { id: userId },
    include: { memberships: { include: { project: true }, orderBy: { project: { name: 'asc' } } } },
  });
  if (!found) return undefined;
  const { memberships, ...user } = found;
  return { registry, user, memberships };
}

/** Returns the project's id if the caller has this right in it. */
export function authorize({ memberships }: Caller, project: string, right: Right): string {
  const membership = memberships.find((each) => each.project.name === project);
  // The same answer whether or not the project exists, so that names cannot be probed.
  if (!membership) {
    throw new CredenceError('FORBIDDEN', `You have no role in a project named ${quote(project)}.`);
  }
  if (RIGHTS[membership.role].includes(right)) return membership.project.id;
  const roles = Object.entries(RIGHTS).filter(([, rights]) => rights.includes(right));
  throw new CredenceError(
    'FORBIDDEN',
    `You are a ${membership.role} in ${project}. This needs one of: ${roles.map(([role]) => role).join(', ')}.`,
  );
}

/** For what all projects share, such as workers: a role in any one is enough. */
export function authorizeMember({ memberships }: Caller): void {
  if (memberships.length === 0)
    throw new CredenceError('FORBIDDEN', 'You have no role in any project.');
}
