import { badInput, checkName, datasetOptions, heldOutName } from '@credence/contracts';
import { z } from 'zod';

import { authorize, type Caller } from '../access/caller.ts';
import type { Run } from '../generated/client.ts';
import { submitWithUpload } from './uploads.ts';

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
  return submitWithUpload(caller, request.uploadId, { projectId, kind: 'INGEST', target, options });
}
