#!/usr/bin/env node
// The installed command. Its own folder may be read-only, so the apps are set up in the cache, once for each release.
import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { cache } from '../launcher/cache.ts';
import { unlessCurrent } from '../launcher/stamps.ts';

const id = await readFile(join(import.meta.dirname, 'id'), 'utf8');
const copy = join(cache, `release-${id}`);
await unlessCurrent(join(copy, '.complete'), id, () =>
  cp(join(import.meta.dirname, 'tree'), copy, { recursive: true }),
);
process.env.CREDENCE_CACHE = cache;
// Inside a user's own npm script, paths are relative to where that runs.
delete process.env.INIT_CWD;
process.argv.splice(2, 0, 'credence');
await import(pathToFileURL(join(copy, 'infra/launcher/main.js')).href);
