import { join } from 'node:path';

import {
  badInput,
  CredenceError,
  messageOf,
  OUTPUT_FILES,
  quote,
  type IngestJob,
  type Profile,
  type Progress,
} from '@credence/contracts';

import { openDatabase, stored, type Database } from '../database.ts';
import { openSource } from '../sources/open.ts';
import type { Intake, Source } from '../sources/source.ts';
import { explainDelimited, needsTidyLines } from '../sources/tables/delimited.ts';
import { unreadable } from '../sources/tables/structured.ts';
import { convert, type Converted } from '../typing/convert.ts';
import { resolveChoices, type Choices } from './choices.ts';
import { describe } from './describe.ts';
import { holdOut } from './hold-out.ts';

export interface Ingested {
  profile: Profile;
  heldOut: Profile | null;
}

/** Reads a user's file into the OUTPUT_FILES of a dataset version, in `folder`, or says why it cannot. */
export async function ingest(
  { file, options, earlier }: Omit<IngestJob, 'kind'>,
  folder: string,
  report: (progress: Progress) => void = () => {},
): Promise<Ingested> {
  const output = (name: keyof typeof OUTPUT_FILES): string => join(folder, OUTPUT_FILES[name]);
  using db = await openDatabase();
  const holdsOut = options.holdOut.length > 0;
  const intake = { db, options, pixels: output('pixels'), report, tidyLines: false };
  const {
    source,
    choices,
    table: whole,
  } = await read(intake, file, holdsOut ? db.scratchFile() : output('values'));
  await refuseTotals(db, whole);

  report({ stage: 'splitting' });
  const [table, held] = holdsOut
    ? await holdOut(db, whole, choices, options.holdOut, [
        output('values'),
        output('heldOutValues'),
      ])
    : [whole];
  report({
    stage: 'splitting',
    finished: [OUTPUT_FILES.values, ...(source.images ? [OUTPUT_FILES.pixels] : [])],
  });
  const images = source.images && { ...source.images, pixels: output('pixels') };
  const profile = await describe(db, {
    table: table!,
    choices,
    earlier,
    images,
    index: output('index'),
  });

  const ignored = [...profile.columns.keys()].filter((i) => profile.columns[i]!.role !== 'feature');
  const unlabelled = {
    label: undefined,
    task: null,
    group: undefined,
    time: undefined,
    drop: ignored,
    keep: [],
  };
  return {
    profile: { ...profile, warnings: [...source.warnings, ...profile.warnings] },
    heldOut: held
      ? await describe(db, {
          table: held,
          choices: unlabelled,
          earlier: [],
          images,
          index: output('heldOutIndex'),
        })
      : null,
  };
}

async function read(
  intake: Intake,
  file: string,
  target: string,
): Promise<{ source: Source; choices: Choices; table: Converted }> {
  const { db, options, report } = intake;
  report({ stage: 'reading' });
  try {
    const source = await openSource(intake, file);
    const choices = resolveChoices(source, options);
    // With images, only the columns that were asked for matter.
    const used = [choices.label, choices.time];
    const unused = source.images ? [...source.names.keys()].filter((i) => !used.includes(i)) : [];
    const decided = [...choices.drop, ...choices.keep, choices.group ?? -1, ...unused];
    using _progress = setInterval(
      () =>
        report({
          stage: 'reading',
          fraction: Math.max(0, db.connection.progress.percentage / 100),
        }),
      500,
    );
    return { source, choices, table: await convert(db, source, decided, target) };
  } catch (error) {
    if (error instanceof CredenceError) throw error;
    const message = messageOf(error);
    if (!intake.tidyLines && needsTidyLines(message))
      return read({ ...intake, tidyLines: true }, file, target);
    // Any other fault is ours or the machine's, and the run is tried again.
    const inFile =
      /^(Invalid Input|Conversion|Not implemented) Error|TProtocolException|not valid for encoding/.test(
        message,
      );
    throw explainDelimited(message) ?? (inFile ? unreadable('a table', message) : error);
  }
}

/** A row of totals would be learned from as if it were a sample. */
async function refuseTotals(db: Database, { path, rows, columns }: Converted): Promise<void> {
  if (columns[0]!.type !== 'text') return;
  const named = `${stored(path)} WHERE lower(c0) IN ('total', 'totals', 'total:', 'grand total', 'sum', 'average', 'mean')`;
  // A look at the end spares nearly every table the full scan.
  if ((await db.count(`${named} AND file_row_number >= ${rows - 2}`)) === 0) return;
  const [totals] = await db.query<{ text: string }>(`
    SELECT min(c0) AS text FROM ${named}
    HAVING min(file_row_number) >= ${rows} - 2 AND min(file_row_number) > 0
  `);
  if (totals)
    throw badInput(
      `The table ends with a row named ${quote(totals.text)}, which is a summary and not a sample. Remove it.`,
    );
}
