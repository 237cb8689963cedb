import { badInput, messageOf, plural, quote } from '@credence/contracts';

import { literal, type Database } from '../database.ts';
import { NOT_UTF8, type Layout } from './layout.ts';

/** Loads a delimited file as `cells`: trimmed text in `c0`, `c1` and so on, in the file's order. */
export async function loadCells(db: Database, path: string, layout: Layout): Promise<number> {
  const columns = layout.names.map((_, i) => `c${i}`);
  try {
    await db.query(`
      CREATE TABLE cells AS
      SELECT * FROM (
        SELECT nfc_normalize(trim(coalesce(COLUMNS(*), ''), ' \t\u00A0'))
        FROM read_csv(
          ${literal(path)}, auto_detect = false, strict_mode = true, compression = 'none',
          hive_partitioning = false, delim = ${literal(layout.separator)}, quote = '"', escape = '"',
          skip = ${layout.skippedLines}, header = ${layout.hasHeader},
          columns = {${columns.map((column) => `${column}: 'VARCHAR'`).join()}}
        )
      ) named(${columns.join()})
      WHERE concat(${columns.join()}) <> ''
    `);
  } catch (error) {
    throw explain(messageOf(error)) ?? error;
  }
  const rows = await db.count('cells');
  if (rows === 0) throw badInput('The file has a header but no rows.');
  return rows;
}

/** DuckDB's advice is to loosen its checks, which would drop or merge rows. */
function explain(message: string): Error | undefined {
  const [, line, text = ''] = /Line: (\d+)\nOriginal Line: \s*(.*)/.exec(message) ?? [];
  const where = `Line ${line} (${quote(text)})`;
  const [, expected, found] = /Expected Number of Columns: (\d+) Found: (\d+)/.exec(message) ?? [];
  if (expected) {
    const fields =
      Number(found) > Number(expected) ? 'too many fields' : plural(Number(found), 'field');
    return badInput(
      `${where} has ${fields}, but the table has ${expected} columns. Correct or remove it.`,
    );
  }
  if (message.includes('Invalid unicode')) return badInput(NOT_UTF8);
  if (message.includes('unterminated quote')) {
    return badInput(
      `${where} has a quotation mark out of place. Write "" for one inside a quoted cell.`,
    );
  }
  if (message.includes('Maximum line size'))
    return badInput('A line is longer than the limit of 2 MB.');
  if (message.includes('state machine')) {
    return badInput(
      'The file mixes kinds of line ending, or has a stray quotation mark. Save it again as CSV.',
    );
  }
  return undefined;
}
