import {
  existsSync,
  mkdtempDisposableSync,
  readdirSync,
  rmSync,
  statSync,
  type DisposableTempDir,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A folder for this worker's jobs and cache. Those of workers that were killed are removed first. */
export function claimScratch(): DisposableTempDir {
  for (const name of readdirSync(tmpdir())) {
    const [, pid] = /^credence-worker-(\d+)-/.exec(name) ?? [];
    const path = join(tmpdir(), name);
    // In a container, the last worker had this one's number.
    const isDead = pid && (Number(pid) === process.pid || !existsSync(`/proc/${pid}`));
    if (isDead && statSync(path, { throwIfNoEntry: false })?.uid === process.getuid!())
      rmSync(path, { recursive: true, force: true });
  }
  return mkdtempDisposableSync(join(tmpdir(), `credence-worker-${process.pid}-`));
}
