import { identifier, literal, stored, type Database } from './database.ts';
import { everyRow, gatherColumns, isMissing, type ColumnValues } from './scan.ts';

export interface PredictedSet {
  /** The name of the OOD set, or null for the evaluated rows. */
  ood: string | null;
  keys: string[];
  /** The first set names the file's columns. One that a set lacks is null in its rows. */
  columns: Record<string, ColumnValues | undefined>;
}

/** Writes an evaluation's file: Parquet with `id`, `ood`, and the sets' columns. */
export async function writePredictions(
  db: Database,
  path: string,
  classes: string[],
  sets: PredictedSet[],
): Promise<void> {
  const first = Object.entries(sets[0]!.columns);
  const declared = first.map(
    ([name, values]) =>
      `${identifier(name)} ${values instanceof Float64Array ? 'DOUBLE' : 'VARCHAR'}`,
  );
  await db.query(
    `CREATE OR REPLACE TABLE predictions (id VARCHAR, ood VARCHAR, ${declared.join()})`,
  );
  const appender = await db.connection.createAppender('predictions');
  const append = (cell: string | number | null = null): void => {
    if (isMissing(cell)) appender.appendNull();
    else if (typeof cell === 'string') appender.appendVarchar(cell);
    else appender.appendDouble(cell!);
  };
  for (const { ood, keys, columns } of sets) {
    const ordered = first.map(([name]) => columns[name]);
    for (const [row, key] of keys.entries()) {
      append(key);
      append(ood);
      for (const column of ordered) append(column?.[row]);
      appender.endRow();
    }
  }
  appender.closeSync();
  await db.query(`
    COPY predictions TO ${literal(path)}
    (FORMAT parquet, KV_METADATA {credence_format: '1', classes: ${literal(JSON.stringify(classes))}})
  `);
}

/** Reads such a file: the evaluated rows, then each OOD set. Rows are in the order of their keys. */
export async function readPredictions(db: Database, path: string): Promise<PredictedSet[]> {
  const described = await db.query<{ column_name: string; column_type: string }>(
    `DESCRIBE SELECT * EXCLUDE (ood, file_row_number) FROM ${stored(path)}`,
  );
  const names = described.map(({ column_name }) => column_name);
  const typed = described.map(({ column_type }, position) => ({
    position,
    type: column_type === 'DOUBLE' ? ('number' as const) : ('text' as const),
  }));
  const counts = await db.query<{ ood: string | null; rows: number }>(
    `SELECT ood, count(*)::INTEGER AS rows FROM ${stored(path)} GROUP BY ood ORDER BY ood NULLS FIRST`,
  );
  const total = counts.reduce((sum, { rows }) => sum + rows, 0);
  const [keys, ...columns] = await gatherColumns(
    db,
    `(SELECT ${names.map((name, i) => `${identifier(name)} AS c${i}`).join()} FROM ${stored(path)} ORDER BY ood NULLS FIRST, id)`,
    typed,
    everyRow(total),
  );
  let end = 0;
  return counts.map(({ ood, rows }) => {
    const start = (end += rows) - rows;
    return {
      ood,
      keys: keys!.slice(start, end) as string[],
      columns: Object.fromEntries(columns.map((all, i) => [names[i + 1], all.slice(start, end)])),
    };
  });
}

/**
 * DuckDB's names ignore case, so of the classes "A" and "a" the second gets its index as a suffix.
 * @param probabilities [rows, classes]
 */
export function probabilityColumns(
  classes: string[],
  probabilities: Float64Array,
): Record<string, Float64Array> {
  const folded = classes.map((name) => name.toLowerCase());
  return Object.fromEntries(
    classes.map((name, c) => [
      folded.indexOf(folded[c]!) === c ? `p_${name}` : `p_${name}#${c}`,
      new Float64Array(probabilities.length / classes.length).map(
        (_, row) => probabilities[row * classes.length + c]!,
      ),
    ]),
  );
}
