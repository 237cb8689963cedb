import type { ReactNode } from 'react';

import { percent } from './text.ts';

export function Meter({
  share,
  colour = 'var(--color-accent)',
}: {
  share: number;
  colour?: string;
}): ReactNode {
  return (
    <span aria-hidden className="mr-2 inline-block h-2 w-16 overflow-hidden rounded-sm bg-muted/15">
      <span className="block h-full" style={{ width: percent(share), background: colour }} />
    </span>
  );
}

export function Bars({
  of,
}: {
  of: [name: ReactNode, share: number, figure: string][];
}): ReactNode {
  return (
    <ul className="grid grid-cols-[minmax(0,1fr)_auto_auto] items-center gap-x-2 gap-y-0.5">
      {of.map(([name, share, figure], i) => (
        <li key={i} className="col-span-full grid grid-cols-subgrid items-center">
          <span className="truncate">{name}</span>
          <Meter share={share} />
          <span className="text-right text-muted tabular-nums">{figure}</span>
        </li>
      ))}
    </ul>
  );
}
