import { execFileSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { join } from 'node:path';

import type { Sandbox } from '../support/platform.ts';

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >>> 1]!;

export const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

export const seconds = (value: number): string => `${value.toFixed(1)} s`;

export const ratio = (theirs: number, ours: number): string => `${(theirs / ours).toFixed(2)}x`;

export function heading(...titles: string[]): void {
  console.log();
  row(...titles);
  row(...titles.map(() => '---'));
}

export async function timed<T>(work: () => Promise<T>): Promise<[result: T, seconds: number]> {
  const started = performance.now();
  const result = await work();
  return [result, (performance.now() - started) / 1000];
}

/** Also gives the most memory that a job's process held meanwhile. */
export async function watched<T>(
  sandbox: Sandbox,
  work: () => Promise<T>,
): Promise<[result: T, seconds: number, megabytes: number]> {
  let megabytes = 0;
  using _watch = setInterval(
    () => (megabytes = Math.max(megabytes, sandbox.megabytes('credence job'))),
    250,
  );
  return [...(await timed(work)), megabytes];
}

/** A pinned OpenBLAS kernel would slow the peer. */
export const PEER_ENV = {
  ...process.env,
  OPENBLAS_CORETYPE: undefined,
  OPENBLAS_L2_SIZE: undefined,
};

/** Runs one of the Python scripts beside this file, and returns the JSON that it prints. */
export function runPeer(script: string, ...args: string[]): unknown {
  return JSON.parse(
    execFileSync(process.env.PEER_PYTHON!, [join(import.meta.dirname, script), ...args], {
      encoding: 'utf8',
      env: PEER_ENV,
    }),
  );
}

export function findIn(folder: string, pattern: string): string[] {
  const found = globSync(`**/${pattern}`, { cwd: folder }).toSorted();
  if (found.length === 0)
    throw new Error(
      `There is no ${pattern} in ${folder}. docs/performance.md says where to get it.`,
    );
  return found.map((path) => join(folder, path));
}

export const DIABETES = 'diabetes_prediction_dataset.csv';
export const MNIST = 'mnist/train-images-idx3-ubyte.gz';
export const FASHION = process.env.FASHION_MNIST ?? '/usr/share/datasets/fashion-mnist';

export const esrganIn = (folder: string): string =>
  process.env.ESRGAN ?? findIn(folder, 'gans')[0]!;
