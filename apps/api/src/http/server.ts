import { createServer as createHttpServer, type Server } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';

import type { ApiSettings } from '@credence/contracts';
import { readEvaluationFile, receiveUpload, type Registry } from '@credence/registry';
import { toNodeHandler } from 'better-auth/node';
import express from 'express';
import helmet from 'helmet';

import { createAuth } from '../access/auth.ts';
import { graphqlRoutes } from '../graphql/routes.ts';
import { authenticate, callerOf } from './authenticate.ts';
import { sendErrors } from './errors.ts';

/** The dashboard is a static export, so it needs no server of its own. */
const DASHBOARD = fileURLToPath(new URL('../../web/out', import.meta.url));

export async function createServer(registry: Registry, settings: ApiSettings): Promise<Server> {
  const auth = await createAuth(registry, settings);
  const app = express();
  // Next.js starts each page from inline scripts.
  const directives = { scriptSrc: ["'self'", "'unsafe-inline'"], upgradeInsecureRequests: null };
  app.use(helmet({ contentSecurityPolicy: { directives }, strictTransportSecurity: false }));

  // The rest of better-auth's routes stay closed until the product has a use for them.
  app.all(['/auth/magic-link/verify', '/auth/sign-out'], toNodeHandler(auth.handler));
  app.use(['/graphql', '/projects', '/evaluations'], authenticate(registry, auth));
  app.use('/graphql', await graphqlRoutes(registry, auth));
  app.put('/projects/:project/uploads', async (request, response) => {
    const bytes = Number(request.get('content-length'));
    const { id, sha256 } = await receiveUpload(
      callerOf(request),
      request.params.project,
      request,
      bytes,
    );
    response.status(201).json({ id, sha256, bytes });
  });
  app.get('/evaluations/:id/:file', async (request, response) => {
    const { id, file } = request.params;
    const content = await readEvaluationFile(callerOf(request), id, file);
    // With no length announced, a client can tell the break that a wrong hash causes from the end.
    await pipeline(content, response.attachment(file).set('cache-control', 'private'));
  });
  app.use(express.static(DASHBOARD));
  app.use(sendErrors(registry));

  // A large upload outlasts the default limit on a whole request, so the limit is on silence.
  return createHttpServer({ requestTimeout: 0, headersTimeout: 60_000 }, app).setTimeout(120_000);
}
