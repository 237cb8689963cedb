import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Holds what can be fetched or built again. */
export const cache = resolve(
  process.env.INIT_CWD ?? '.',
  process.env.CREDENCE_CACHE ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'credence'),
);
