import { isMissing } from './cells.ts';
import { identifier, literal, type Database } from './database.ts';
import type { PredictedSet } from './predicted.ts';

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

/**
 * DuckDB's names ignore case, so of "A" and "a" the second gets its index as a suffix.
 * @param values [rows, names]
 */
export function namedColumns(
  prefix: string,
  names: string[],
  values: Float64Array | Float32Array,
): Record<string, Float64Array> {
  const folded = names.map((name) => name.toLowerCase());
  return Object.fromEntries(
    names.map((name, c) => {
      const column = new Float64Array(values.length / names.length);
      for (let row = 0; row < column.length; row++) column[row] = values[row * names.length + c]!;
      return [prefix + (folded.indexOf(folded[c]!) === c ? name : `${name}#${c}`), column];
    }),
  );
}

export const probabilityColumns = (
  classes: string[],
  probabilities: Float64Array,
): Record<string, Float64Array> => namedColumns('p_', classes, probabilities);
