// Reads stored predictions without DuckDB, which takes longer to load than a comparison to draw.
import { asyncBufferFromFile, parquetMetadataAsync, parquetRead, type ColumnData } from 'hyparquet';

import { cellsAt, type ColumnValues } from './cells.ts';

export { textAt, type ColumnValues } from './cells.ts';

export interface PredictedSet {
  /** The name of the OOD set, or null for the evaluated rows. */
  ood: string | null;
  keys: string[];
  /** The first set names the file's columns. One that a set lacks is null in its rows. */
  columns: Record<string, ColumnValues | undefined>;
}

export const subset = ({ ood, keys, columns }: PredictedSet, rows: number[]): PredictedSet => ({
  ood,
  keys: rows.map((row) => keys[row]!),
  columns: Object.fromEntries(
    Object.entries(columns).map(([name, values]) => [name, cellsAt(values!, rows)]),
  ),
});

/** The evaluated rows, then each OOD set. Rows are in the order of their keys. */
export async function readPredictions(path: string): Promise<PredictedSet[]> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const length = Number(metadata.num_rows);
  const all: Record<string, ColumnValues> = Object.fromEntries(
    metadata.schema
      .slice(1)
      .map(({ name, type }) => [
        name,
        type === 'DOUBLE' ? new Float64Array(length) : Array(length),
      ]),
  );
  const onChunk = ({ columnName, columnData, rowStart }: ColumnData): void => {
    const values = all[columnName]!;
    const missing = Array.isArray(values) ? null : NaN;
    for (let i = 0; i < columnData.length; i++) values[rowStart + i] = columnData[i] ?? missing;
  };
  await parquetRead({ file, metadata, onChunk });

  const { id, ood: sets, ...columns } = all;
  const keys = id as string[];
  return Array.from(
    Map.groupBy(keys.keys(), (row) => sets![row] as string | null),
    ([ood, rows]) =>
      subset(
        { ood, keys, columns },
        rows.toSorted((a, b) => (keys[a]! < keys[b]! ? -1 : 1)),
      ),
  );
}
