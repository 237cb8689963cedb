import { spawn, type ChildProcess } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { fileURLToPath } from 'node:url';

import { errorOf } from './errors.ts';
import { jobMessage, type Job, type JobMessage, type JobResult, type Progress } from './jobs.ts';
import { SMALL_WORK_ENV, TENSORFLOW_ENV } from './tensorflow-env.ts';

/** Three folders up is the repository both from here and from an app's bundle. */
const SCRIPTS = new URL('../../../apps/worker/dist/', import.meta.url);

/** Starts a process that reads users' files, and so gets none of the platform's credentials. */
export function startChild(
  script: 'job' | 'inference',
  folder: string,
  onOutput: (text: string) => void,
  { smallWork = false } = {},
): ChildProcess {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('CREDENCE_'));
  const path = fileURLToPath(new URL(`${script}.js`, SCRIPTS));
  // The kernel kills it if this process dies; inside TensorFlow, it could not notice by itself.
  const child = spawn(
    'setpriv',
    ['--pdeathsig=KILL', process.execPath, ...process.execArgv, path],
    {
      cwd: folder,
      env: {
        ...Object.fromEntries(inherited),
        ...TENSORFLOW_ENV,
        ...(smallWork && SMALL_WORK_ENV),
        TMPDIR: folder,
      },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    },
  );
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
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  onOutput: (text: string) => void;
}

/** Does a job in a process of its own, so that a crash or a leak ends with it, and cancelling is a kill. */
export async function performInChild<J extends Job>(
  job: J,
  { folder, signal, onProgress, onOutput }: ChildOptions,
): Promise<Extract<JobResult, Pick<J, 'kind'>>> {
  signal.throwIfAborted();
  const child = startChild('job', folder, onOutput);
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
