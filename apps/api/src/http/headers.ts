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

/** Next.js starts each page from inline scripts. Those of the built pages may run, and no others. */
export function dashboardHeaders(folder: string): RequestHandler {
  const scripts = globSync('**/*.html', { cwd: folder }).flatMap((page) =>
    Array.from(
      readFileSync(join(folder, page), 'utf8').matchAll(/<script>(.*?)<\/script>/gs),
      ([, code]) => code!,
    ),
  );
  return allowing({
    scriptSrc: [
      "'self'",
      ...new Set(scripts.map((code) => `'sha256-${hash('sha256', code, 'base64')}'`)),
    ],
  });
}

/** The explorer is one inline script, which starts its editor from blobs. */
export const explorerHeaders = allowing({ scriptSrc: ["'unsafe-inline'"], workerSrc: ['blob:'] });
