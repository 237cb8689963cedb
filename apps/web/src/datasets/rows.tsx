import type { ReactNode } from 'react';

import { Table, type Column } from '../ui/table.tsx';

type Row = (string | null)[];

/** A few rows as they are in a file, with one column marked as the label. */
export function SampleRows({
  names,
  rows,
  label,
}: {
  names: string[];
  rows: unknown;
  label: string | undefined;
}): ReactNode {
  const columns = names.map((name, i): Column<Row> => {
    const mark = name === label ? 'font-semibold text-accent' : 'font-normal';
    return [
      <span key={name} className={mark}>
        {name}
      </span>,
      (row) => (
        <span className={`block max-w-64 truncate ${mark}`}>
          {row[i] || <span className="text-muted">–</span>}
        </span>
      ),
    ];
  });
  return (
    <Table label="Sample rows" rows={rows as Row[]} columns={columns} empty="There are no rows." />
  );
}
