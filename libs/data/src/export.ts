import { asText, FORMULA, SPLITS, type StoredTable } from '@credence/contracts';

import { identifier, literal, stored, type Database } from './database.ts';
import { readRows } from './rows.ts';

export type ExportFormat = 'csv' | 'parquet';

/** `asText`, in SQL. */
const asTextSql = (cell: string): string =>
  `CASE WHEN regexp_matches(${cell}, ${literal(FORMULA)}, 's') THEN '''' || ${cell} ELSE ${cell} END`;

/** Writes each row's key and split, then the columns that models read and the label, in the file's order. */
export async function exportTable(
  db: Database,
  table: StoredTable,
  format: ExportFormat,
  target: string,
): Promise<void> {
  await db.query('CREATE OR REPLACE TABLE keys (place INTEGER, id VARCHAR, split VARCHAR)');
  const appender = await db.connection.createAppender('keys');
  for (const split of SPLITS) {
    const { positions, keys } = await readRows(db, table, [], [split]);
    for (const [row, key] of keys().entries()) {
      appender.appendInteger(positions[row]!);
      appender.appendVarchar(key);
      appender.appendVarchar(split);
      appender.endRow();
    }
  }
  appender.closeSync();

  const { columns, images } = table.profile;
  const select = (cell: string, name: string, type: string): string => {
    if (format === 'parquet') return `${cell} AS ${identifier(name)}`;
    const value =
      type === 'text'
        ? asTextSql(cell)
        : // A class of 5 must not come back as 5.0.
          String.raw`regexp_replace(${cell}::VARCHAR, '\.0$', '')`;
    return `${value} AS ${identifier(asText(name))}`;
  };
  // Of images, the first column is the path.
  const own = columns.flatMap(({ name, type, role }, i) =>
    role !== 'ignored' || i === table.group || (images && i === 0)
      ? select(`c${i}`, name, type)
      : [],
  );
  await db.query(`
    COPY (
      SELECT ${[select('keys.id', 'id', 'text'), 'keys.split', ...own].join()}
      FROM ${stored(table.values)} JOIN keys ON place = file_row_number ORDER BY place
    ) TO ${literal(target)} (FORMAT ${format})
  `);
}
