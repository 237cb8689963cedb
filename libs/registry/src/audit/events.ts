import { authorize, type Caller } from '../access/caller.ts';
import type { AuditEvent, Prisma } from '../generated/client.ts';
import { pageOf, type Filter, type Page, type PageRequest } from '../paging.ts';
import type { Transaction } from '../storage/database.ts';

type Action =
  | 'project.create'
  | 'run.create'
  | 'run.cancel'
  | 'datasetVersion.create'
  | 'modelVersion.create'
  | 'evaluation.create';

/** Takes a transaction, so that a change and its record stand or fall together. */
export async function audit(
  tx: Transaction,
  { projectId, createdById: actorId }: { projectId: string; createdById: string },
  action: Action,
  subject: string,
  details: Prisma.InputJsonObject = {},
): Promise<void> {
  await tx.auditEvent.create({ data: { projectId, actorId, action, subject, details } });
}

export function listAuditEvents(
  caller: Caller,
  project: string,
  filter: Filter<{ action: string; subject: string }>,
  page: PageRequest<'createdAt'>,
): Promise<Page<AuditEvent>> {
  const projectId = authorize(caller, project, 'audit');
  const where = {
    projectId,
    action: filter?.action ?? undefined,
    subject: filter?.subject ?? undefined,
  };
  return pageOf(caller.registry.db.auditEvent, where, page);
}
