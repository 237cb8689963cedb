// The entry point of an analyst's thread.
import { CredenceError, type ErrorCode } from '@credence/contracts';
import { openDatabase } from '@credence/data/tables';

import { classes, effects, groups } from './breakdowns.ts';
import { curves } from './curves.ts';
import type { Desk } from './desk.ts';
import { draws } from './draws.ts';
import { cells, disagreements, exportRows, mistakes } from './samples.ts';

const TASKS = {
  cells,
  classes,
  curves,
  disagreements,
  draws,
  effects,
  exportRows,
  groups,
  mistakes,
};
export type Tasks = typeof TASKS;

/** An error loses its class between threads. */
export type Outcome = { result: unknown } | { code: ErrorCode; refusal: string };

interface Order {
  name: keyof Tasks;
  input: never;
  folder: string;
}

export default async function analyse({ name, input, folder }: Order): Promise<Outcome> {
  using db = await openDatabase();
  const desk: Desk = { db, folder };
  try {
    return { result: await TASKS[name](desk, input) };
  } catch (error) {
    if (error instanceof CredenceError) return { code: error.code, refusal: error.message };
    throw error;
  }
}
