import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { RequestHandler } from 'express';
import helmet from 'helmet';

/** Nothing comes from another host. Charts set their styles inline, and pictures are data URLs. */
const allowing = (more: Record<string, string[]>): RequestHandler =>
  helmet({
    strictTransportSecurity: false,
    contentSecurityPolicy: {
      directives: {
        fontSrc: ["'self'", 'data:'],
        imgSrc: ["'self'", 'data:', 'blob:'],
        styleSrc: ["'self'", "'unsafe-inline'"],
        upgradeInsecureRequests: null,
        ...more,
      },
    },
  });

function ownScripts(page: string): RequestHandler {
  const hashes = Array.from(
    readFileSync(page, 'utf8').matchAll(/<script[^>]*>(.*?)<\/script>/gs),
    ([, code]) => `'sha256-${hash('sha256', code!, 'base64')}'`,
  );
  return allowing({ scriptSrc: ["'self'", ...new Set(hashes)] });
}

/** Next.js starts each page from inline scripts. Those that it was built with may run, and no others. */
export function dashboardHeaders(folder: string): RequestHandler {
  const pages = new Map(
    globSync('**/index.html', { cwd: folder }).map((page) => [
      `/${page}`,
      ownScripts(join(folder, page)),
    ]),
  );
  const other = allowing({});
  return (request, response, next) =>
    (pages.get(request.path.replace(/\/$/, '/index.html')) ?? other)(request, response, next);
}

/** The explorer is one inline script, which starts its editor from blobs. */
export const explorerHeaders = allowing({ scriptSrc: ["'unsafe-inline'"], workerSrc: ['blob:'] });
