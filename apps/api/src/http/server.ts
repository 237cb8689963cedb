import { createServer as createHttpServer, type Server } from 'node:http';
import { fileURLToPath } from 'node:url';

import type { ApiSettings } from '@credence/contracts';
import { HEALTH_PATHS, operationsHandler, type Registry } from '@credence/registry';
import express from 'express';
import { crossOriginResourcePolicy, xContentTypeOptions } from 'helmet';

import { createAuth } from '../access/auth.ts';
import { graphqlRoutes } from '../graphql/routes.ts';
import { Inference } from '../serving/inference.ts';
import { authenticate } from './authenticate.ts';
import { sendErrors } from './errors.ts';
import { explorer } from './explorer.ts';
import { FILE_PATHS, fileRoutes } from './files.ts';
import { dashboardHeaders, explorerHeaders } from './headers.ts';
import { signInRoutes } from './sign-in.ts';

/** The dashboard is a static export, so it needs no server of its own. */
const DASHBOARD = fileURLToPath(new URL('../../web/out', import.meta.url));

export async function createServer(registry: Registry, settings: ApiSettings): Promise<Server> {
  const auth = await createAuth(registry, settings);
  const inference = new Inference(registry);
  const app = express()
    .set('trust proxy', settings.CREDENCE_TRUSTED_PROXIES)
    .disable('etag')
    .disable('x-powered-by');
  const signedIn = authenticate(registry, auth);
  // First, and with only the headers that matter for JSON, as a prediction takes about a millisecond.
  app.use(
    '/graphql',
    xContentTypeOptions(),
    crossOriginResourcePolicy(),
    signedIn,
    await graphqlRoutes(registry, { auth, inference }),
  );

  app.get(HEALTH_PATHS, operationsHandler(registry));
  app.get('/explorer', explorerHeaders, explorer);
  app.use(dashboardHeaders(DASHBOARD));
  app.use(signInRoutes(registry, auth));
  app.use(FILE_PATHS, signedIn);
  app.use(fileRoutes());
  // These are named by their content.
  app.use(
    '/_next/static',
    express.static(`${DASHBOARD}/_next/static`, { immutable: true, maxAge: '1y' }),
  );
  app.use(express.static(DASHBOARD));
  app.use(sendErrors(registry));

  // A large upload outlasts the default limit on a whole request, so the limit is on silence.
  return createHttpServer({ requestTimeout: 0, headersTimeout: 60_000 }, app)
    .setTimeout(120_000)
    .on('close', () => inference[Symbol.dispose]());
}
