/** NaN or null where a value is missing. */
export type ColumnValues = Float64Array | (string | null)[];

export const isMissing = (cell: ColumnValues[number] | undefined): boolean =>
  cell === null || Number.isNaN(cell);

/** A cell as users would write it, or null. */
export const textAt = (values: ColumnValues, row: number): string | null =>
  isMissing(values[row]) ? null : String(values[row]);

export const textsOf = (values: ColumnValues): (string | null)[] =>
  Array.from({ length: values.length }, (_, row) => textAt(values, row));

export const cellsAt = (values: ColumnValues, rows: number[]): ColumnValues =>
  Array.isArray(values)
    ? rows.map((row) => values[row]!)
    : new Float64Array(rows.length).map((_, i) => values[rows[i]!]!);
