import type { RunListQuery } from '@credence/client';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useState, type ReactNode } from 'react';

import { Status } from '../ui/badge.tsx';
import { To } from '../ui/links.tsx';
import { duration, when } from '../ui/text.ts';
import { secondsOf, titleOf } from './kinds.ts';

const ROW_HEIGHT = 40;
/** The next page is asked for this many rows before the end. */
const LOOK_AHEAD = 150;
const HEADINGS = ['Run', 'Status', 'Method', 'Took', 'Started by', 'Queued'];

/** Only the rows in view are in the page, however many there are. */
export function RunTable({
  runs,
  more,
}: {
  runs: RunListQuery['page']['nodes'];
  more: (() => void) | undefined;
}): ReactNode {
  const [frame, setFrame] = useState<HTMLDivElement | null>(null);
  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not used
  const virtual = useVirtualizer({
    count: runs.length,
    getScrollElement: () => frame,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  const items = virtual.getVirtualItems();
  const [first, last] = [items[0]?.index ?? 0, items.at(-1)?.index ?? -1];
  const nearEnd = last > runs.length - LOOK_AHEAD;
  useEffect(() => {
    if (nearEnd) more?.();
  }, [nearEnd, more]);
  return (
    <div
      ref={setFrame}
      className="table-frame -mx-4 max-h-[70vh] overflow-auto [overflow-anchor:none]"
    >
      <table
        aria-label="Runs"
        aria-rowcount={more ? -1 : runs.length + 1}
        className="figures min-w-4xl table-fixed whitespace-nowrap"
      >
        <thead className="sticky top-0 bg-card">
          <tr>
            {HEADINGS.map((heading) => (
              <th
                key={heading}
                scope="col"
                className="font-normal text-muted first:w-1/4 nth-[2]:w-28 nth-[4]:w-20"
              >
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="*:*:truncate">
          <tr aria-hidden className="border-0!" style={{ height: first * ROW_HEIGHT }} />
          {runs.slice(first, last + 1).map((run, i) => {
            const seconds = secondsOf(run);
            return (
              <tr key={run.id} aria-rowindex={first + i + 2} style={{ height: ROW_HEIGHT }}>
                <th scope="row" className="font-medium">
                  <To page="run" with={{ id: run.id }}>
                    {titleOf(run)}
                  </To>
                </th>
                <td>
                  <Status of={run.status} />
                </td>
                <td>{run.method}</td>
                <td>{seconds !== undefined && duration(seconds)}</td>
                <td className="text-muted">{run.createdBy.handle}</td>
                <td className="text-muted">{when(run.createdAt)}</td>
              </tr>
            );
          })}
          <tr
            aria-hidden
            className="border-0!"
            style={{ height: (runs.length - last - 1) * ROW_HEIGHT }}
          />
        </tbody>
      </table>
    </div>
  );
}
