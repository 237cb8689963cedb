import { existsSync, mkdirSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { root } from './shell.ts';

/** Gives what the launcher installs a fixed place, where the apps and the images find it. */
export const LINKS = join(root, 'node_modules/.credence');

export function link(name: string, target: string): void {
  const path = join(LINKS, name);
  if (existsSync(path) && readlinkSync(path) === target) return;
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, `${path}.${process.pid}`);
  renameSync(`${path}.${process.pid}`, path);
}
