import type { ReactNode } from 'react';

/** It scrolls sideways on a narrow screen, by keyboard too. */
export function Frame({
  label,
  className = '',
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <div tabIndex={0} className="table-frame relative -mx-4 overflow-x-auto">
      <table aria-label={label} className={`figures ${className}`}>
        {children}
      </table>
    </div>
  );
}

export type Column<Row> = [heading: ReactNode, cell: (row: Row) => ReactNode];

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  /** The first names each row. */
  columns: (Column<Row> | false)[];
  /** What to say, and to do next, if there are no rows. */
  empty?: ReactNode;
  /** For rows with a dialog, which must not pass to another row when the list changes. */
  keyOf?: (row: Row) => string;
  className?: string;
}

export function Table<Row>({
  label,
  rows,
  columns,
  empty,
  keyOf,
  className = '',
}: Props<Row>): ReactNode {
  if (rows.length === 0) return <p className="text-muted">{empty}</p>;
  const shown = columns.filter((column) => column !== false);
  return (
    <Frame label={label} className={className}>
      <thead>
        <tr>
          {shown.map(([heading], i) => (
            <th key={i} scope="col" className="align-bottom font-normal text-muted">
              {heading || <span className="sr-only">More</span>}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="whitespace-nowrap">
        {rows.map((row, position) => (
          <tr key={keyOf?.(row) ?? position}>
            {shown.map(([, cell], i) =>
              i === 0 ? (
                <th key={i} scope="row" className="font-medium">
                  {cell(row)}
                </th>
              ) : (
                <td key={i}>{cell(row)}</td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </Frame>
  );
}

/** For a cell of sentences. */
export const Prose = ({ children }: { children: ReactNode }): ReactNode => (
  <div className="min-w-56 font-normal wrap-anywhere whitespace-normal">{children}</div>
);

export function More({ of: { more } }: { of: { more: (() => void) | undefined } }): ReactNode {
  return (
    more && (
      <button type="button" className="button" onClick={more}>
        Show more
      </button>
    )
  );
}
