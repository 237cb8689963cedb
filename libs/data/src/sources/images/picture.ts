import type { Member } from '../archives.ts';

export interface Picture {
  member: Member;
  /** The folders above it that are left to explain. */
  folders: string[];
  split?: string;
  small?: Member;
}

/** Columns to set beside the images' names. */
export interface Annotation {
  names: string[];
  cellsOf(picture: Picture): string[];
  /** The position among `names` of the label, where that is plain. */
  label?: number;
  warnings: string[];
}
