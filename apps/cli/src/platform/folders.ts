import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

export interface Folders {
  home: string;
  logs: string;
  /** Emptied at each start. Jobs work here, not in /tmp, which may be memory. */
  scratch: string;
}

export function prepareFolders(home: string): Folders {
  const [logs, scratch] = [join(home, 'logs'), join(home, 'credence-scratch')];
  rmSync(scratch, { recursive: true, force: true });
  for (const folder of [logs, scratch]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  return { home, logs, scratch };
}
