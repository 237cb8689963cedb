import { authorize, type Caller } from '../access/caller.ts';
import type { AuditEvent } from '../generated/client.ts';
import { pageOf, type Filter, type Page, type PageRequest } from '../paging.ts';

export function listAuditEvents(
  caller: Caller,
  project: string,
  filter: Filter<{ action: string; subject: string }>,
  page: PageRequest<'createdAt'>,
): Promise<Page<AuditEvent>> {
  const projectId = authorize(caller, project, 'review');
  const where = {
    projectId,
    action: filter?.action ?? undefined,
    subject: filter?.subject ?? undefined,
  };
  return pageOf(caller.registry.db.auditEvent, where, page);
}
