import { badInput, findColumn, indexOfName, matchNames, quote } from '@credence/contracts';

import { columnsUpTo, stored } from '../database.ts';
import { readTable, type Plan } from '../ingest/read.ts';
import { refuseTotals } from '../ingest/totals.ts';
import type { Feature } from '../preprocessing.ts';
import { isNamedId } from '../profiling/identifiers.ts';
import { streamColumns, type Streamed } from '../scan.ts';
import { formatOf } from '../sources/formats.ts';
import type { Source } from '../sources/source.ts';
import {
  COMMA_NUMBER,
  MISSING_MARKS,
  MISSING_NUMBER_MARKS,
  POINT_NUMBER,
} from '../typing/spellings.ts';
import { matches, tidy } from '../typing/survey.ts';
import { isPresent } from '../typing/types.ts';
import type { Batch, Opening, Scorable } from './open.ts';
import { periodsOf } from './periods.ts';
import { notANumber } from './questions.ts';

const SOUND = 'sound';

/** The features come first, then these three. */
const placesAfter = ({ length }: Feature[]): { id: number; time: number; state: number } => ({
  id: length,
  time: length + 1,
  state: length + 2,
});

export async function open(opening: Opening): Promise<Scorable> {
  const { intake, file, options } = opening;
  const { db } = intake;
  const { features } = opening.preprocessing;
  const places = placesAfter(features);
  if ((await formatOf(file)) === 'image') throw holdsImages(options.name);

  const read = async (suspects: number[]): ReturnType<typeof readTable<Chosen>> => {
    const found = await readTable(intake, file, db.scratchFile(), (all) =>
      choose(all, opening, suspects),
    );
    const untyped = [...features.keys()].filter(
      (i) => features[i]!.type === 'number' && found.table.columns[i]!.type !== 'number',
    );
    if (untyped.length === 0) return found;
    // Telling words from numbers is slow, so it is done only where a first reading found some.
    if (suspects.length === 0) return read(untyped);
    throw badInput(
      `Column ${quote(features[untyped[0]!]!.name)} ${found.table.columns[untyped[0]!]!.doubt}. Correct the file.`,
    );
  };
  const { source, table, hasIds, first } = await read([]);
  await refuseTotals(db, table, first);
  const periods = options.time === null ? null : await periodsOf(db, table, places.time, options);

  const columns: Streamed[] = [
    ...features.map((each, i) => ({
      sql: `c${i}`,
      usual: each.type === 'text' ? each.categories : undefined,
    })),
    hasIds ? { sql: `c${places.id}`, usual: [] } : { sql: '0' },
    { sql: periods?.sql ?? '0' },
    { sql: `c${places.state}`, usual: [SOUND] },
  ];
  async function* batches(): AsyncGenerator<Batch> {
    // The cores are for the model and the writer now, and idle threads here would spin.
    await db.query('SET threads = 1');
    for await (const values of streamColumns(db, stored(table.path), columns)) {
      const faults = new Map<number, string>();
      const states = values[places.state] as (string | null)[];
      for (let row = 0; row < states.length; row++) {
        const state = states[row] as string | null;
        if (state === SOUND || state === null) continue;
        const [, position, text] = /^(\d+) (.*)/s.exec(state)!;
        faults.set(row, notANumber(features[Number(position)]!.name, text!));
      }
      yield {
        inputs: { cells: values.slice(0, features.length) },
        ids: hasIds ? (values[places.id] as (string | null)[]) : undefined,
        starts: periods ? (values[places.time] as Float64Array) : undefined,
        faults,
      };
    }
  }
  return {
    rows: table.rows,
    period: periods?.period ?? null,
    warnings: [...source.warnings, ...(periods?.warnings ?? [])],
    batches: batches(),
  };
}

const holdsImages = (name: string): Error =>
  badInput(`${name} holds images, but the model reads a table.`);

interface Chosen extends Plan {
  hasIds: boolean;
  /** Where the file's first column went, or -1. */
  first: number;
}

/** @param suspects The features whose cells may not all be numbers. Such a cell becomes its row's state. */
function choose(
  all: Source,
  { preprocessing: { features }, options }: Opening,
  suspects: number[],
): Chosen {
  if (all.images) throw holdsImages(options.name);
  const positions = matchNames(features, all.names, options.name);
  const id =
    options.id === null ? idAmong(all.names, positions) : findColumn(all.names, options.id, '--id');
  const time = options.time === null ? -1 : findColumn(all.names, options.time, '--time');
  const raw = (position: number): string => (position === -1 ? 'NULL::VARCHAR' : `t.c${position}`);

  const isWord = (i: number): string => {
    const cell = tidy(raw(positions[i]!));
    return `${isPresent(cell, [...MISSING_MARKS, ...MISSING_NUMBER_MARKS])} AND NOT ${matches(cell, `${POINT_NUMBER}|${COMMA_NUMBER}`)}`;
  };
  // A row with no values would be dropped as a blank line, but for its state.
  const isRow = all.strictRows
    ? 'true'
    : `trim(coalesce(${columnsUpTo(all.names.length)
        .map((c) => `t.${c}`)
        .join()})) <> ''`;
  const faults = suspects.map(
    (i) => `WHEN ${isWord(i)} THEN '${i} ' || ${raw(positions[i]!)}[:100]`,
  );
  const cells = [
    ...positions.map((position, i) =>
      suspects.includes(i)
        ? `CASE WHEN NOT (${isWord(i)}) THEN ${raw(position)} END`
        : raw(position),
    ),
    raw(id),
    raw(time),
    `CASE ${faults.join(' ')} WHEN ${isRow} THEN '${SOUND}' END`,
  ];
  const places = placesAfter(features);
  return {
    hasIds: id !== -1,
    first: [...positions, id].indexOf(0),
    decided: [...cells.keys()],
    source: {
      ...all,
      // By place, as a name could make a column of numbers pass for ids.
      names: columnsUpTo(cells.length),
      sql: `SELECT ${cells.map((cell, i) => `${cell} AS c${i}`).join()} FROM (${all.sql}) t`,
      texts: [...features.keys()].filter((i) => features[i]!.type === 'text'),
      verbatim: [places.id, places.state],
    },
  };
}

/** The column `id`, or else the first that is named like one and that the model does not read. */
function idAmong(names: string[], read: number[]): number {
  const plain = indexOfName(names, 'id');
  return plain === -1 ? names.findIndex((name, i) => isNamedId(name) && !read.includes(i)) : plain;
}
