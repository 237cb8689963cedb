import { existsSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { librariesOf, performInChild } from './children.ts';
import type { DeviceKind } from './devices.ts';
import { hasNvidiaDriver } from './drivers.ts';
import { badInput, messageOf } from './errors.ts';
import type { JobResult } from './jobs.ts';

export type Probe = Extract<JobResult, { kind: 'probe' }>;

const PATIENCE_MS = 120_000;

/** Opens a device as a job would, in a process of its own. A refusal names the cause. */
export async function probe(device: DeviceKind, { trains = false } = {}): Promise<Probe> {
  if (device === 'cuda' && !hasNvidiaDriver())
    throw badInput('CUDA needs an NVIDIA driver, and none is loaded.');
  if (device === 'cuda' && !existsSync(librariesOf(device)))
    throw badInput(
      'TensorFlow\'s CUDA build is not installed. "npm run credence -- doctor" installs it, or says why it cannot.',
    );
  await using folder = await mkdtempDisposable(join(tmpdir(), 'credence-probe-'));
  let output = '';
  return await performInChild(
    { kind: 'probe', trains },
    {
      folder: folder.path,
      device,
      signal: AbortSignal.timeout(PATIENCE_MS),
      onProgress() {},
      onOutput: (text) => (output += text),
    },
  ).catch((error: unknown) => {
    throw badInput(`${messageOf(error)}\n${output.slice(-1000)}`.trim());
  });
}
