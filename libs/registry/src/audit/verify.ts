import { hash } from 'node:crypto';

import { CredenceError } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import type { Transaction } from '../storage/database.ts';
import { REFERENCES } from '../storage/references.ts';
import { unrecorded } from './unrecorded.ts';

const EVENTS_AT_ONCE = 5000;
/** A page of objects ends once it has taken this long, well before a connection would time out. */
const PAGE_MS = 5000;
const MOST_PROBLEMS = 100;

export interface LogVerification {
  events: number;
  /** The last event's hash. Kept elsewhere, it shows later that the log was not rewritten. */
  head: string;
  problems: string[];
}

/** @param anchor A head from an earlier check, which must still be in the chain. */
export function verifyLog(
  caller: Caller,
  project: string,
  anchor?: string | null,
): Promise<LogVerification> {
  const projectId = authorize(caller, project, 'review');
  return caller.registry.db.$transaction(
    async (tx) => {
      const { auditLength, auditHead } = await tx.project.findUniqueOrThrow({
        where: { id: projectId },
      });
      const problems: string[] = [];
      let [events, head, anchored] = [0, '', !anchor];
      for await (const event of eventsOf(tx, projectId)) {
        const { sequence, actorId, keyId, action, createdAt, details, subject } = event;
        const fields = [
          head,
          sequence,
          projectId,
          actorId,
          keyId,
          action,
          Number(createdAt),
          details,
          subject,
        ];
        if (sequence !== events + 1) problems.push(`The log lacks event ${events + 1}.`);
        else if (hash('sha256', fields.join('\n')) !== event.hash)
          problems.push(`Event ${sequence} no longer has its hash.`);
        [events, head] = [sequence, event.hash];
        anchored ||= head === anchor;
      }
      if (events !== auditLength || head !== auditHead)
        problems.push(
          `The log ends at event ${events}, and not with the ${auditLength}th that was written.`,
        );
      if (!anchored)
        problems.push('No event has the given head, so the log has been rewritten or cut.');
      const strays = await tx.$queryRaw<{ what: string }[]>(unrecorded(projectId));
      problems.push(...strays.map(({ what }) => `${what} is not as the log records it.`));
      return { events, head, problems: problems.slice(0, MOST_PROBLEMS) };
    },
    { isolationLevel: 'RepeatableRead', timeout: 110_000 },
  );
}

interface Hashed {
  sequence: number;
  actorId: string;
  keyId: string | null;
  action: string;
  createdAt: Date;
  /** As PostgreSQL prints it. */
  details: string;
  subject: string;
  hash: string;
}

async function* eventsOf(tx: Transaction, projectId: string): AsyncGenerator<Hashed> {
  for (let after = 0; ;) {
    const events = await tx.$queryRaw<Hashed[]>`
      SELECT sequence, "actorId", "keyId", action, "createdAt", details::text, subject, hash
      FROM "AuditEvent" WHERE "projectId" = ${projectId} AND sequence > ${after}
      ORDER BY sequence LIMIT ${EVENTS_AT_ONCE}
    `;
    if (events.length === 0) return;
    yield* events;
    after = events.at(-1)!.sequence;
  }
}

export interface ObjectVerification {
  objects: number;
  bytes: number;
  problems: string[];
  /** Where to go on. Null once all are checked. */
  next: string | null;
}

/** Reads and hashes the project's objects, a few seconds' worth at a time. */
export async function verifyObjects(
  caller: Caller,
  project: string,
  after?: string | null,
): Promise<ObjectVerification> {
  const projectId = authorize(caller, project, 'review');
  const { db, objects } = caller.registry;
  const found = await db.$queryRaw<{ sha256: string; owner: string }[]>`
    SELECT sha256, min(owner) AS owner FROM ${REFERENCES} AS r
    WHERE "projectId" = ${projectId} AND sha256 > ${after ?? ''} GROUP BY sha256 ORDER BY sha256 LIMIT 1000
  `;
  const result: ObjectVerification = { objects: 0, bytes: 0, problems: [], next: null };
  const deadline = Date.now() + PAGE_MS;
  for (const { sha256, owner } of found) {
    try {
      for await (const chunk of await objects.read(sha256)) result.bytes += chunk.length;
    } catch (error) {
      if (!(error instanceof CredenceError)) throw error;
      result.problems.push(`${owner}: ${error.message}`);
    }
    result.objects++;
    result.next = sha256;
    if (Date.now() > deadline) break;
  }
  return result;
}
