/** Prints a command's result: one JSON value with `--json`, or else text. */
export function print(options: { json?: true }, value: unknown, text: () => string): void {
  console.log(options.json ? JSON.stringify(value, null, 2) : text());
}

export function warn(warnings: string[]): void {
  for (const warning of warnings) console.error(table([[`warning: ${warning}`]]));
}

/** Lines up cells in columns. A row with one cell is a heading, and sets no width. */
export function table(rows: string[][]): string {
  // A cell may come from a user's file, and must not steer the terminal.
  const plain = rows.map((cells) => cells.map((cell) => cell.replaceAll(/\p{Cc}/gu, ' ')));
  const width = (column: number): number =>
    Math.max(...plain.map((cells) => (cells.length > 1 ? (cells[column]?.length ?? 0) : 0)));
  const widths = Array.from({ length: Math.max(...plain.map(({ length }) => length)) }, (_, i) =>
    width(i),
  );
  return plain
    .map((cells) =>
      cells
        .map((cell, i) => cell.padEnd(widths[i]!))
        .join('   ')
        .trimEnd(),
    )
    .join('\n');
}
