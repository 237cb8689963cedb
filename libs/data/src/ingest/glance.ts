import { datasetOptions, type Preview } from '@credence/contracts';

import { columnsUpTo, openDatabase } from '../database.ts';
import { brief } from '../profiling/statistics.ts';
import { openSource } from '../sources/open.ts';
import { withSource } from './read.ts';

const ROWS = 8;

/** A file's first rows as they are written, before any column is typed. Of images, their names and labels. */
export async function glance(file: string, sheet: string | null): Promise<Preview> {
  using db = await openDatabase();
  const options = datasetOptions.parse({ sheet });
  const intake = {
    db,
    options,
    pixels: db.scratchFile(),
    report() {},
    tidyLines: false,
    mostImages: ROWS,
  };
  return await withSource(
    intake,
    file,
    openSource,
    async ({ names, sql, implied, images, warnings }) => {
      const columns = columnsUpTo(names.length);
      const rows = await db.query<Record<string, string | null>>(
        `SELECT ${columns.join()} FROM (${sql}) LIMIT ${ROWS}`,
      );
      return {
        columns: names,
        rows: rows.map((row) =>
          columns.map((name) => row[name] && brief(row[name])),
        ) as Preview['rows'],
        label: names[implied?.label ?? -1] ?? null,
        images: images !== undefined,
        warnings,
      };
    },
  );
}
