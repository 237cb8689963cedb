import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';

import {
  badInput,
  checkModelSize,
  checkUploadSize,
  conflict,
  notFound,
  type CredenceError,
} from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { Prisma, type Run, type Upload } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import { submitRun, type RunData } from '../runs/submit.ts';
import { mayRemove } from '../storage/references.ts';

const UNUSED_LIFETIME_MS = 24 * 3600 * 1000;

/** Streams a file into the inbox, where it waits for a run. */
export async function receiveUpload(
  caller: Caller,
  project: string,
  body: Readable,
  bytes: number,
): Promise<Upload> {
  const projectId = authorize(caller, project, 'write');
  if (!Number.isSafeInteger(bytes)) throw badInput('An upload needs a Content-Length header.');
  checkUploadSize(bytes);
  const { db, inbox } = caller.registry;
  const id = randomUUID();
  const sha256 = await inbox.receive(id, body, bytes);
  return db.upload.create({ data: { id, projectId, sha256, bytes } });
}

export async function getUpload(
  { registry }: Caller,
  projectId: string,
  id: string,
): Promise<Upload> {
  const upload = await registry.db.upload.findFirst({
    where: { id, projectId },
    include: { run: true, attachedTo: true },
  });
  if (!upload) throw notFound('There is no such upload in this project. Upload the file again.');
  if (upload.run || upload.attachedTo) throw used();
  return upload;
}

const used = (): CredenceError => conflict('That upload has been used. Upload the file again.');

/** Queues a run that reads an upload. Each upload serves one run. */
export async function submitWithUpload(caller: Caller, id: string, run: RunData): Promise<Run> {
  const upload = await getUpload(caller, run.projectId, id);
  if (run.kind === 'IMPORT') checkModelSize(Number(upload.bytes));
  try {
    return await submitRun(caller, { ...run, uploadId: id });
  } catch (error) {
    if (!(error instanceof Prisma.PrismaClientKnownRequestError && error.code === 'P2002'))
      throw error;
    throw used();
  }
}

/** Removes the uploads whose run has ended, and those that no run asked for within a day. */
export async function sweepUploads({ db, inbox }: Registry): Promise<void> {
  const dayAgo = new Date(Date.now() - UNUSED_LIFETIME_MS);
  const ended = { finishedAt: { not: null } };
  const spent = await db.upload.findMany({
    where: {
      OR: [
        { run: ended },
        { attachedTo: ended },
        { run: null, attachedTo: null, createdAt: { lt: dayAgo } },
      ],
    },
  });
  for (const { id } of spent)
    await db.$transaction(async (tx) => {
      if (!(await mayRemove(tx))) return;
      await inbox.remove(id);
      await tx.upload.deleteMany({ where: { id } });
    });
  // A crash while one was arriving leaves bytes with no record.
  for (const id of await inbox.olderThan(dayAgo))
    if ((await db.upload.count({ where: { id } })) === 0) await inbox.remove(id);
}
