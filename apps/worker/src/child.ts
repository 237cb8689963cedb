import { spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { fileURLToPath } from 'node:url';

import { TENSORFLOW_ENV } from '@credence/compute/process';
import {
  CredenceError,
  jobMessage,
  type Job,
  type JobMessage,
  type JobResult,
  type Progress,
} from '@credence/contracts';

const JOB_SCRIPT = fileURLToPath(new URL('job.js', import.meta.url));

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
  // A job reads users' files, so it gets none of the platform's credentials.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('CREDENCE_'));
  // The kernel kills it if this process dies; while training, it could not notice by itself.
  const child = spawn(
    'setpriv',
    ['--pdeathsig=KILL', process.execPath, ...process.execArgv, JOB_SCRIPT],
    {
      cwd: folder,
      env: { ...Object.fromEntries(inherited), ...TENSORFLOW_ENV, TMPDIR: folder },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    },
  );
  using _kill = addAbortListener(signal, () => child.kill('SIGKILL'));
  for (const stream of [child.stdout, child.stderr])
    stream!.setEncoding('utf8').on('data', onOutput);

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
  if (outcome?.code === 'INTERNAL') throw new Error(outcome.message);
  if (outcome) throw new CredenceError(outcome.code, outcome.message);
  throw new Error(
    child.signalCode === 'SIGKILL'
      ? 'Its process was killed, which usually means that memory ran out.'
      : `Its process ended with ${child.signalCode ?? `status ${child.exitCode}`}. See the run's log.`,
  );
}
