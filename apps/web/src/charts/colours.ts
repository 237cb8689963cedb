/** Okabe and Ito's palette, which colour-blind readers can tell apart, with a violet for its yellow. */
const PALETTE = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#8a6bd1'];
const DASHES = ['', '6 3', '2 3', '8 3 2 3'];

export const GREY = '#8d8d96';

export const colourAt = (position: number): string => PALETTE[position % PALETTE.length]!;

/** It follows from the reference alone, so it is the same on every page. Seven versions in a row all differ. */
export function colourOf(reference: string): string {
  const [name = '', number] = reference.split('@');
  const start = Array.from(name).reduce((sum, letter) => sum + letter.codePointAt(0)!, 0);
  return colourAt(start + (Number(number) || 0));
}

export interface Key {
  label: string;
  colour: string;
  dash?: string | undefined;
}

/** Versions that share a colour are told apart by their dashes. */
export const keysOf = (references: string[]): Key[] =>
  references.map((label, i) => {
    const earlier = references.slice(0, i).filter((other) => colourOf(other) === colourOf(label));
    return { label, colour: colourOf(label), dash: DASHES[earlier.length % DASHES.length] };
  });

export const strokeOf = ({
  colour,
  dash,
}: Key): { stroke: string; strokeWidth: number; strokeDasharray: string | undefined } => ({
  stroke: colour,
  strokeWidth: 2,
  strokeDasharray: dash || undefined,
});

export const VERDICT_COLOURS = { accept: '#009e73', ambiguous: '#e69f00', unfamiliar: '#c2410c' };
