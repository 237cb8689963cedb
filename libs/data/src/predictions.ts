import { identifier, literal, type Database } from './database.ts';

export interface PredictedSet {
  /** The name of the OOD set, or null for the evaluated rows. */
  ood: string | null;
  keys: string[];
  labels?: Int32Array;
  /** [rows, classes] */
  probabilities: Float64Array;
  scores: Record<string, Float64Array>;
  /** Null where there were too few calibration rows. */
  verdicts: string[] | null;
}

/** Writes an evaluation's file: Parquet with `id`, `ood`, `label`, `verdict`, each `p_CLASS` and each `score_NAME`. */
export async function writePredictions(
  db: Database,
  path: string,
  classes: string[],
  sets: PredictedSet[],
): Promise<void> {
  const scoreNames = Object.keys(sets[0]!.scores);
  const numbers = [...probabilityColumns(classes), ...scoreNames.map((name) => `score_${name}`)];
  await db.query(`
    CREATE OR REPLACE TABLE predictions (
      id VARCHAR, ood VARCHAR, label VARCHAR, verdict VARCHAR, ${numbers.map((name) => `${identifier(name)} DOUBLE`).join()}
    )
  `);
  const appender = await db.connection.createAppender('predictions');
  for (const { ood, keys, labels, probabilities, scores, verdicts } of sets) {
    for (const [row, key] of keys.entries()) {
      for (const text of [
        key,
        ood,
        labels ? classes[labels[row]!]! : null,
        verdicts?.[row] ?? null,
      ]) {
        if (text === null) appender.appendNull();
        else appender.appendVarchar(text);
      }
      for (let c = 0; c < classes.length; c++)
        appender.appendDouble(probabilities[row * classes.length + c]!);
      for (const name of scoreNames) appender.appendDouble(scores[name]![row]!);
      appender.endRow();
    }
  }
  appender.closeSync();
  await db.query(`
    COPY predictions TO ${literal(path)}
    (FORMAT parquet, KV_METADATA {credence_format: '1', classes: ${literal(JSON.stringify(classes))}})
  `);
}

/** DuckDB's names ignore case, so of the classes "A" and "a" the second gets its index as a suffix. */
function probabilityColumns(classes: string[]): string[] {
  const folded = classes.map((name) => name.toLowerCase());
  return classes.map((name, i) =>
    folded.indexOf(folded[i]!) === i ? `p_${name}` : `p_${name}#${i}`,
  );
}
