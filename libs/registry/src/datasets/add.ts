import {
  badInput,
  checkName,
  CredenceError,
  datasetOptions,
  heldOutName,
  notFound,
} from '@credence/contracts';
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
  const parsed = datasetOptions.safeParse(request.options);
  if (!parsed.success) throw badInput(z.prettifyError(parsed.error));
  const options = parsed.data;
  if (options.holdOut.length > 0) checkName(heldOutName(target));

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
