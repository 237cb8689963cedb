import { spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { globSync } from 'node:fs';
import { join } from 'node:path';

import type { DeviceChoice } from '@credence/contracts';

export const commandOf = (app: 'api' | 'worker'): string[] => [
  process.execPath,
  // Without these, streaming a large file starts a full garbage collection every 64 MB.
  '--external-memory-accounted-in-global-limit',
  '--initial-old-space-size=256',
  join(import.meta.dirname, `../../${app}/dist/main.js`),
];

/** The settings of a worker for each of NVIDIA's GPUs, or else of one worker. */
export function workersFor(device: DeviceChoice, env = process.env): NodeJS.ProcessEnv[] {
  const gpus =
    env.CUDA_VISIBLE_DEVICES?.split(',') ?? globSync('/dev/nvidia[0-9]*').map((_, i) => String(i));
  if (gpus.length < 2 || device === 'cpu' || device === 'webgpu')
    return [{ CREDENCE_DEVICE: device }];
  return gpus.map((gpu, i) => ({
    // WebGPU would put them all on one GPU, so only the first may fall back on it.
    CREDENCE_DEVICE: i === 0 ? device : 'cuda',
    CUDA_VISIBLE_DEVICES: gpu,
    ...(env.CREDENCE_METRICS_PORT && {
      CREDENCE_METRICS_PORT: String(Number(env.CREDENCE_METRICS_PORT) + i),
    }),
  }));
}

/** Runs a process for each environment, on this one's output, until `stopping` aborts or one of them ends. Gives the worst exit status. */
export async function runInForeground(
  app: 'api' | 'worker',
  envs: NodeJS.ProcessEnv[],
  stopping: AbortSignal,
): Promise<number> {
  const children = envs.map((env) =>
    spawn('setpriv', ['--pdeathsig=KILL', ...commandOf(app)], {
      env,
      stdio: ['ignore', 'inherit', 'inherit'],
    }),
  );
  const stop = (): void => {
    for (const child of children) child.kill('SIGTERM');
  };
  using _stop = addAbortListener(stopping, stop);
  await Promise.all(children.map((child) => once(child, 'exit').then(stop)));
  return Math.max(...children.map(({ exitCode }) => exitCode ?? 1));
}
