// The entry point of an analyst's thread.
import { setFlagsFromString } from 'node:v8';

import { CredenceError, type ErrorCode } from '@credence/contracts';

import { classes, effects, groups } from './breakdowns.ts';
import { curves } from './curves.ts';
import { draws } from './draws.ts';
import { points, pointsAt } from './points.ts';
import { disagreements, mistakes } from './samples.ts';
import type * as tables from './tables.ts';

// A bootstrap's loops otherwise stay in V8's middle tier until it is over, at half the speed.
setFlagsFromString('--no-maglev');

const TASKS = {
  classes,
  curves,
  disagreements,
  draws,
  effects,
  groups,
  mistakes,
  points,
  pointsAt,
  placements: async (...args: Parameters<typeof tables.placements>) =>
    (await import('./tables.ts')).placements(...args),
  cells: async (...args: Parameters<typeof tables.cells>) =>
    (await import('./tables.ts')).cells(...args),
  exportRows: async (...args: Parameters<typeof tables.exportRows>) =>
    (await import('./tables.ts')).exportRows(...args),
};
export type Tasks = typeof TASKS;

/** An error loses its class between threads. */
export type Outcome = { result: unknown } | { code: ErrorCode; refusal: string };

interface Order {
  name: keyof Tasks;
  input: unknown;
  folder: string;
}

export default async function analyse({ name, input, folder }: Order): Promise<Outcome> {
  try {
    return { result: await TASKS[name](folder, input as never) };
  } catch (error) {
    if (error instanceof CredenceError) return { code: error.code, refusal: error.message };
    throw error;
  }
}
