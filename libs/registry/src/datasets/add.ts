import { badInput, checkName, CredenceError, notFound, tableOptions } from '@credence/contracts';
import { z } from 'zod';

import { authorize, type Caller } from '../access/caller.ts';
import { Prisma, type Run } from '../generated/client.ts';
import { submitRun } from '../runs/submit.ts';

export interface DatasetRequest {
  project: string;
  name: string;
  uploadId: string;
  options: unknown;
}

/** Queues the reading of an upload into a new version of a dataset. */
export async function addDataset(caller: Caller, request: DatasetRequest): Promise<Run> {
  const projectId = authorize(caller, request.project, 'write');
  const target = checkName(request.name);
  const parsed = tableOptions.safeParse(request.options);
  if (!parsed.success) throw badInput(z.prettifyError(parsed.error));
  const { drop, keep } = parsed.data;
  // In one order, so that equal options compare as equal.
  const options = {
    ...parsed.data,
    drop: [...new Set(drop)].toSorted(),
    keep: [...new Set(keep)].toSorted(),
  };

  const upload = await caller.registry.db.upload.findFirst({
    where: { id: request.uploadId, projectId },
  });
  if (!upload) throw notFound('There is no such upload in this project. Upload the file again.');
  try {
    return await submitRun(caller, {
      projectId,
      kind: 'INGEST',
      target,
      options,
      uploadId: upload.id,
    });
  } catch (error) {
    if (!(error instanceof Prisma.PrismaClientKnownRequestError && error.code === 'P2002'))
      throw error;
    throw new CredenceError('CONFLICT', 'That upload has been used. Upload the file again.');
  }
}
