import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { onOutputOf } from '@credence/contracts/children';
import getPort from 'get-port';

import { PEER_ENV } from './report.ts';

export const MLFLOW_ENV = {
  ...PEER_ENV,
  PATH: `${join(process.env.MLFLOW_ENV ?? '', 'bin')}:${process.env.PATH}`,
  MLFLOW_DISABLE_TELEMETRY: 'true',
};

/** Runs one of MLflow's servers, and waits until it answers. */
export async function startMlflow(
  cwd: string,
  ...args: string[]
): Promise<AsyncDisposable & { url: string; pid: number }> {
  const port = await getPort();
  const options = { env: MLFLOW_ENV, cwd, detached: true };
  const server = spawn('mlflow', [...args, '--port', `${port}`], options);
  let output = '';
  onOutputOf(server, (text) => (output = (output + text).slice(-2000)));
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error(`MLflow ended.\n${output}`);
    await setTimeout(50);
  }
  return {
    url,
    pid: server.pid!,
    async [Symbol.asyncDispose]() {
      process.kill(-server.pid!);
      await once(server, 'exit');
    },
  };
}
