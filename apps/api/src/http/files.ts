import { pipeline } from 'node:stream/promises';

import {
  readDatasetFile,
  readEvaluationFile,
  readResults,
  readVersionFile,
  receiveUpload,
} from '@credence/registry';
import { Router } from 'express';

import { callerOf } from './authenticate.ts';

/** Each is at `/KIND/ID/FILE`. */
export const DOWNLOADS = {
  datasets: readDatasetFile,
  evaluations: readEvaluationFile,
  runs: readResults,
  versions: readVersionFile,
};

export const FILE_PATHS = ['projects', ...Object.keys(DOWNLOADS)].map(
  (kind) => `/${kind}/:id/:file`,
);

export function fileRoutes(): Router {
  const router = Router().put('/projects/:project/uploads', async (request, response) => {
    const bytes = Number(request.get('content-length'));
    const { id, sha256 } = await receiveUpload(
      callerOf(request),
      request.params.project,
      request,
      bytes,
    );
    response.status(201).json({ id, sha256, bytes });
  });
  for (const [kind, read] of Object.entries(DOWNLOADS))
    router.get(`/${kind}/:id/:file`, async (request, response) => {
      const { id, file } = request.params;
      const content = await read(callerOf(request), id, file);
      // With no length announced, a client can tell the break that a wrong hash causes from the end.
      await pipeline(content, response.attachment(file).set('cache-control', 'private'));
    });
  return router;
}
