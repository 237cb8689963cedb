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
    plain.reduce(
      (most, cells) => Math.max(most, cells.length > 1 ? (cells[column]?.length ?? 0) : 0),
      0,
    );
  const widths = Array.from(
    { length: plain.reduce((most, { length }) => Math.max(most, length), 0) },
    (_, i) => width(i),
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

/** Leaves out those that are empty or absent. */
export const paragraphs = (texts: (string | false | null | undefined)[]): string =>
  texts.filter(Boolean).join('\n\n');

/** A heading, then each fact that there is. A list takes a line for each item. */
export const factsTable = (
  heading: string,
  facts: Record<string, string | string[] | false | null | undefined>,
): string =>
  table([
    [heading],
    ...Object.entries(facts).flatMap(([name, value]) =>
      [value || []].flat().map((text, i) => [i === 0 ? `  ${name}` : '', text]),
    ),
  ]);

export function printList<Node>(
  options: { json?: true },
  { nodes, hasMore }: { nodes: Node[]; hasMore: boolean },
  valueOf: (node: Node) => object,
  cellsOf: (node: Node) => string[],
): void {
  print(options, nodes.map(valueOf), () => table(nodes.map(cellsOf)) || 'There are none.');
  if (hasMore) console.error('There are more. Raise --limit to list them.');
}

/** In UTC, to the second. `--at` reads it back. */
export const when = (time: string): string => `${time.slice(0, 19)}Z`;

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
