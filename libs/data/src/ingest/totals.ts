import { badInput, quote } from '@credence/contracts';

import { stored, type Database } from '../database.ts';
import type { Converted } from '../typing/convert.ts';

/**
 * A row of totals would be taken for a sample.
 * @param first Where the file's first column is.
 */
export async function refuseTotals(
  db: Database,
  { path, rows, columns }: Converted,
  first = 0,
): Promise<void> {
  if (columns[first]?.type !== 'text') return;
  const named = `${stored(path)} WHERE lower(c${first}) IN ('total', 'totals', 'total:', 'grand total', 'sum', 'average', 'mean')`;
  // A look at the end spares nearly every table the full scan.
  if ((await db.count(`${named} AND file_row_number >= ${rows - 2}`)) === 0) return;
  const [totals] = await db.query<{ text: string }>(`
    SELECT min(c${first}) AS text FROM ${named}
    HAVING min(file_row_number) >= ${rows} - 2 AND min(file_row_number) > 0
  `);
  if (totals)
    throw badInput(
      `The table ends with a row named ${quote(totals.text)}, which is a summary and not a sample. Remove it.`,
    );
}
