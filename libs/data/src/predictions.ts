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
