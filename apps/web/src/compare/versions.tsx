import type { ComparisonWithCurvesQuery } from '@credence/client';
import type { ReactNode } from 'react';

export type Entry = ComparisonWithCurvesQuery['comparison']['entries'][number];

/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00'];

/** The colour of the version at a position, throughout the page. */
export const colourAt = (position: number): string => COLOURS[position % COLOURS.length]!;

export function Swatch({ colour, children }: { colour: string; children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 whitespace-nowrap">
      <span aria-hidden className="size-2.5 rounded-full" style={{ background: colour }} />
      {children}
    </span>
  );
}
