import type { Database } from '../database.ts';
import { findKeyColumn, isIdentifier } from './identifiers.ts';
import type { SurveyedColumn } from './statistics.ts';

/**
 * Creates `keyed`, with two values for each position in `typed`, neither of which depends on the
 * order of the rows. `key` is the row's id, or a hash of its values and its occurrence number.
 * `shuffle` puts the rows in a random but repeatable order.
 */
export async function keyRows(
  db: Database,
  columns: SurveyedColumn[],
  rows: number,
): Promise<void> {
  const described = [...columns.keys()].filter((i) => !isIdentifier(columns[i]!, rows));
  const nameOf = (i: number): string => columns[i]!.name.toLowerCase();
  // By name, so that a key survives a reordering of the columns.
  const byName = described.toSorted(
    (a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)),
  );
  const id = findKeyColumn(columns, rows);

  await db.query(`
    CREATE TABLE keyed AS
    WITH hashed AS (
      SELECT position, ${hash(byName)} AS named, ${hash(described)} AS placed,
        ${id === -1 ? 'NULL::VARCHAR' : `cells.c${id}`} AS id
      FROM typed ${id === -1 ? '' : 'JOIN cells ON cells.rowid = position'}
    ), numbered AS (
      SELECT *, row_number() OVER (PARTITION BY named ORDER BY id, position) AS occurrence FROM hashed
    )
    SELECT position, coalesce(id, named[:20] || '-' || occurrence) AS key,
      md5_number_lower(placed || occurrence) AS shuffle
    FROM numbered
  `);
}

/** MD5, because DuckDB's own hash() may change from one release to the next. */
function hash(positions: number[]): string {
  const values = positions.map((i) => `, coalesce(typed.c${i}::VARCHAR, '')`);
  return `md5(concat_ws(chr(31), ''${values.join('')}))`;
}
