import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** @typedef {import('node:child_process').SpawnOptions} SpawnOptions */

/**
 * @param {string[]} names
 * @returns {string | undefined} The path of the first of these programs that is on PATH.
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/**
 * Runs a program to its end, passing stop signals on to it.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnOptions} [options]
 * @returns {Promise<number>} Its exit status.
 */
export async function run(program, args, options) {
  const child = spawn(program, args, { cwd: root, stdio: 'inherit', ...options });
  /** @type {NodeJS.Signals[]} */
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  try {
    await once(child, 'exit');
    return child.signalCode ? 128 + constants.signals[child.signalCode] : Number(child.exitCode);
  } finally {
    for (const signal of signals) process.off(signal, forward);
  }
}

/**
 * Runs one step of the setup. Its output goes to standard error, so that `--json` stays clean.
 * @param {string} title
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export async function step(title, program, args) {
  console.error(`${title}…`);
  const status = await run(program, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`${title} failed with status ${status}.`);
}
