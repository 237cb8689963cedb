import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';

import { badInput, checkUploadSize } from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import type { Upload } from '../generated/client.ts';
import type { Registry } from '../registry.ts';
import { uploadKey } from '../storage/objects.ts';

const UNUSED_LIFETIME_MS = 24 * 3600 * 1000;

/** Streams a file into the object store, where it waits for `addDataset`. */
export async function receiveUpload(
  caller: Caller,
  project: string,
  body: Readable,
  bytes: number,
): Promise<Upload> {
  const projectId = authorize(caller, project, 'write');
  if (!Number.isSafeInteger(bytes)) throw badInput('An upload needs a Content-Length header.');
  checkUploadSize(bytes);
  const { db, objects } = caller.registry;
  const id = randomUUID();
  const sha256 = await objects.receive(uploadKey(id), body, bytes);
  return db.upload.create({ data: { id, projectId, sha256, bytes } });
}

/** Removes the uploads whose run has ended, and those that no run asked for within a day. */
export async function sweepUploads({ db, objects }: Registry): Promise<void> {
  const spent = await db.upload.findMany({
    where: {
      OR: [
        { run: { finishedAt: { not: null } } },
        { run: null, createdAt: { lt: new Date(Date.now() - UNUSED_LIFETIME_MS) } },
      ],
    },
  });
  for (const { id } of spent) {
    await objects.remove(uploadKey(id));
    await db.upload.deleteMany({ where: { id } });
  }
}
