import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '../..');

/** The path of the first of these programs that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Runs a program to its end, passing stop signals on to it, and gives its exit status. */
export async function run(
  program: string,
  args: string[],
  options?: SpawnOptions,
): Promise<number> {
  const child = spawn(program, args, { cwd: root, stdio: 'inherit', ...options });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  try {
    await once(child, 'exit');
    return child.signalCode ? 128 + constants.signals[child.signalCode] : Number(child.exitCode);
  } finally {
    for (const signal of signals) process.off(signal, forward);
  }
}

/** Runs one step of the setup. Its output goes to standard error, so that `--json` stays clean. */
export async function step(title: string, program: string, args: string[]): Promise<void> {
  console.error(`${title}…`);
  const status = await run(program, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`${title} failed with status ${status}.`);
}
