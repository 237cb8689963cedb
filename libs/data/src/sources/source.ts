import type { DatasetOptions, Progress, Split, Task } from '@credence/contracts';

import type { Database } from '../database.ts';

/** Whatever a user brings becomes this: rows of text cells. Everything after is the same for all formats. */
export interface Source {
  names: string[];
  /** A query with the cells in `c0`, `c1` and so on. */
  sql: string;
  /** More columns of that query, stored as they are. */
  extras?: string[];
  warnings: string[];
  /** Whether the format has types of its own, so that its numbers always have a decimal point. */
  typed?: boolean;
  /** Columns that we made from file names, and that are text whatever they look like. */
  verbatim?: number[];
  /** Columns that a model reads as text, whatever they look like. */
  texts?: number[];
  /** Whether the format has no blank lines, so that a row with no values is still a row. */
  strictRows?: boolean;
  /** What the layout of the files says, for the user need not say it again. */
  implied?: { label?: number; task?: Task };
  /** Only for images. */
  images?: { scale: number | null };
}

export interface Intake {
  db: Database;
  options: DatasetOptions;
  /** Where to write decoded pixels. */
  pixels: string;
  report: (progress: Progress) => void;
  /** Whether to even out line ends and blank lines, which DuckDB refuses, at the cost of a copy. */
  tidyLines: boolean;
  /** Whether images are only to be scored, so that their folders and tables mean nothing. */
  unlabelled?: boolean;
  /** For a preview: how many images to decode, from across all of them. */
  mostImages?: number;
}

export const SPLIT_COLUMN = 'split';

const SPLIT_NAMES: Record<Split, RegExp> = {
  train: /^train(ing)?$/,
  validation: /^(val|valid|validation|dev)$/,
  calibration: /^(cal|calib|calibration)$/,
  test: /^(test(ing)?|t10k)$/,
};

export const splitNamed = (word: string): Split | undefined =>
  (Object.keys(SPLIT_NAMES) as Split[]).find((split) =>
    SPLIT_NAMES[split].test(word.toLowerCase()),
  );

/** The split that a word in a file's name gives, as in `x_train.npy`. */
export const splitIn = (name: string): Split | undefined =>
  name
    .split(/[^a-z\d]+/i)
    .map(splitNamed)
    .findLast(Boolean);
