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

export const CPU_TENSORFLOW = inRepository('node_modules/.credence/tools/lib/libtensorflow.so.2');

export function environmentFor(device: DeviceKind, env = process.env): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('CREDENCE_'))),
    ...(device === 'cuda' ? CUDA_ENV : TENSORFLOW_ENV),
    LD_LIBRARY_PATH: [librariesOf(device), env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter),
    CREDENCE_DEVICE: device,
  };
}

interface StartOptions {
  smallWork?: boolean;
  device?: DeviceKind | undefined;
}

/** Starts a process that reads users' files, and so gets none of the platform's credentials. */
export function startChild(
  script: 'job' | 'inference',
  folder: string,
  { smallWork = false, device = 'cpu' }: StartOptions = {},
): ChildProcess {
  const command = [
    process.execPath,
    ...process.execArgv,
    // A run's log is for its user, who can do nothing about `node:ffi`.
    '--disable-warning=ExperimentalWarning',
    inRepository(`apps/worker/dist/${script}.js`),
  ];
  // The kernel kills it if this process dies, which it could not notice inside TensorFlow.
  // When memory runs out, the kernel also picks it before the worker or the database.
  return spawn('setpriv', ['--pdeathsig=KILL', 'choom', '-n', '1000', '--', ...command], {
    cwd: folder,
    env: { ...environmentFor(device), ...(smallWork && SMALL_WORK_ENV), TMPDIR: folder },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
}

export function onOutputOf({ stdout, stderr }: ChildProcess, take: (text: string) => void): void {
  for (const stream of [stdout, stderr]) stream!.setEncoding('utf8').on('data', take);
}

export const endOf = ({ signalCode, exitCode }: ChildProcess): string =>
  signalCode === 'SIGKILL'
    ? 'was killed, which usually means that memory ran out'
    : `ended with ${signalCode ?? `status ${exitCode}`}`;

/** What a job's process is sent. One that is told to `prepare` loads what most jobs need while it waits. */
export type Order = { job: Job; folder: string } | 'prepare';

interface ChildOptions {
  folder: string;
  device?: DeviceKind;
  /** A process that was started for this device, and has had no job. */
  spare?: ChildProcess | undefined;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  onOutput: (text: string) => void;
}

/** Does a job in a process of its own, so that a crash or a leak ends with it, and cancelling is a kill. */
export async function performInChild<J extends Job>(
  job: J,
  { folder, device, spare, signal, onProgress, onOutput }: ChildOptions,
): Promise<Extract<JobResult, Pick<J, 'kind'>>> {
  const child = spare ?? startChild('job', folder, { device });
  onOutputOf(child, onOutput);
  using _kill = addAbortListener(signal, () => child.kill('SIGKILL'));

  let outcome: Exclude<JobMessage, { type: 'progress' }> | undefined;
  const done = Promise.withResolvers<void>();
  child.on('message', (raw) => {
    const message = jobMessage.parse(raw);
    if (message.type === 'progress') onProgress(message.progress);
    else outcome = message;
    if (message.type === 'done') done.resolve();
  });
  child.send({ job, folder } satisfies Order);
  // Its files are whole once it is done, and giving its memory back takes a tenth of a second more.
  await Promise.race([done.promise, once(child, 'close')]);

  signal.throwIfAborted();
  if (outcome?.type === 'done') return outcome.result as Extract<JobResult, Pick<J, 'kind'>>;
  if (outcome) throw errorOf(outcome);
  throw new Error(`Its process ${endOf(child)}.`);
}
