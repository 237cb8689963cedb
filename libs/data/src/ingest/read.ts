import { CredenceError, messageOf } from '@credence/contracts';

import { openSource } from '../sources/open.ts';
import type { Intake, Source } from '../sources/source.ts';
import { explainDelimited, needsTidyLines } from '../sources/tables/delimited.ts';
import { unreadable } from '../sources/tables/structured.ts';
import { convert, type Converted } from '../typing/convert.ts';

export interface Plan {
  /** The columns that may be read as text when their type is in doubt. */
  decided: number[];
  /** What to convert, if that is not the whole source. */
  source?: Source;
}

/** Opens a user's file for `use`, and turns what DuckDB finds wrong with it into a message for them. */
export async function withSource<Result>(
  intake: Intake,
  file: string,
  open: typeof openSource,
  use: (source: Source) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(await open(intake, file));
  } catch (error) {
    if (error instanceof CredenceError) throw error;
    const message = messageOf(error);
    if (!intake.tidyLines && needsTidyLines(message))
      return withSource({ ...intake, tidyLines: true }, file, open, use);
    // Any other fault is ours or the machine's, and the run is tried again.
    const inFile =
      /^(Invalid Input|Conversion|Not implemented) Error|TProtocolException|not valid for encoding/.test(
        message,
      );
    throw explainDelimited(message) ?? (inFile ? unreadable('a table', message) : error);
  }
}

/** Types a user's file into Parquet at `target`, or says what is wrong with it. */
export function readTable<Planned extends Plan>(
  intake: Intake,
  file: string,
  target: string,
  plan: (source: Source) => Planned,
  open = openSource,
): Promise<Planned & { source: Source; table: Converted }> {
  const { db, report } = intake;
  report({ stage: 'reading' });
  return withSource(intake, file, open, async (opened) => {
    const planned = plan(opened);
    const source = planned.source ?? opened;
    const table = await convert(db, source, planned.decided, target, (fraction) =>
      report({ stage: 'reading', fraction }),
    );
    return { ...planned, source, table };
  });
}
