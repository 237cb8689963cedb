import { spawn, type ChildProcess } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { delimiter, join } from 'node:path';

import type { DeviceKind } from './devices.ts';
import { errorOf } from './errors.ts';
import { jobMessage, type Job, type JobMessage, type JobResult, type Progress } from './jobs.ts';
import { CUDA_ENV, SMALL_WORK_ENV, TENSORFLOW_ENV } from './tensorflow-env.ts';

/** Three folders up is the repository both from here and from an app's bundle. */
const inRepository = (path: string): string => join(import.meta.dirname, '../../..', path);

/** Where the launcher links the libraries that a device's process must start with. */
export const librariesOf = (device: DeviceKind): string =>
  inRepository(`node_modules/.credence/${device === 'cuda' ? 'cuda/lib' : 'runtime'}`);

export function environmentFor(device: DeviceKind, env = process.env): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('CREDENCE_'))),
    ...(device === 'cuda' ? CUDA_ENV : TENSORFLOW_ENV),
    LD_LIBRARY_PATH: [librariesOf(device), env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter),
    CREDENCE_DEVICE: device,
  };
}

/** Starts a process that reads users' files, and so gets none of the platform's credentials. */
export function startChild(
  script: 'job' | 'inference',
  folder: string,
  onOutput: (text: string) => void,
  {
    smallWork = false,
    device = 'cpu',
  }: { smallWork?: boolean; device?: DeviceKind | undefined } = {},
): ChildProcess {
  const command = [
    process.execPath,
    ...process.execArgv,
    inRepository(`apps/worker/dist/${script}.js`),
  ];
  // The kernel kills it if this process dies, which it could not notice inside TensorFlow.
  // When memory runs out, the kernel also picks it before the worker or the database.
  const child = spawn('setpriv', ['--pdeathsig=KILL', 'choom', '-n', '1000', '--', ...command], {
    cwd: folder,
    env: { ...environmentFor(device), ...(smallWork && SMALL_WORK_ENV), TMPDIR: folder },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  for (const stream of [child.stdout, child.stderr])
    stream!.setEncoding('utf8').on('data', onOutput);
  return child;
}

export const endOf = ({ signalCode, exitCode }: ChildProcess): string =>
  signalCode === 'SIGKILL'
    ? 'was killed, which usually means that memory ran out'
    : `ended with ${signalCode ?? `status ${exitCode}`}`;

interface ChildOptions {
  folder: string;
  device?: DeviceKind;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  onOutput: (text: string) => void;
}

/** Does a job in a process of its own, so that a crash or a leak ends with it, and cancelling is a kill. */
export async function performInChild<J extends Job>(
  job: J,
  { folder, device, signal, onProgress, onOutput }: ChildOptions,
): Promise<Extract<JobResult, Pick<J, 'kind'>>> {
  signal.throwIfAborted();
  const child = startChild('job', folder, onOutput, { device });
  using _kill = addAbortListener(signal, () => child.kill('SIGKILL'));

  let outcome: Exclude<JobMessage, { type: 'progress' }> | undefined;
  child.on('message', (raw) => {
    const message = jobMessage.parse(raw);
    if (message.type === 'progress') onProgress(message.progress);
    else outcome = message;
  });
  child.send(job);
  await once(child, 'close');

  signal.throwIfAborted();
  if (outcome?.type === 'done') return outcome.result as Extract<JobResult, Pick<J, 'kind'>>;
  if (outcome) throw errorOf(outcome);
  throw new Error(`Its process ${endOf(child)}.`);
}
