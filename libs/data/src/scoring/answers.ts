import type { Answer, Verdict } from '@credence/contracts';

import type { ColumnValues } from '../cells.ts';
import type { Pixels } from '../sources/images/pixels.ts';

/** A column for each of a model's features, or else images. */
export type Inputs = { cells: ColumnValues[] } | { images: Pixels[] };

/** What a version says of some rows, column by column. Null means too few calibration rows. */
export interface Answers {
  rows: number;
  said:
    | {
        task: 'classification';
        classes: string[];
        predicted: Float64Array;
        /** These two are [rows, classes]. */
        probabilities: Float64Array;
        members: Float64Array | null;
      }
    | {
        task: 'regression';
        values: Float64Array;
        intervals: { low: Float64Array; high: Float64Array } | null;
      }
    | { task: 'super-resolution'; pictures: string[] };
  scores: Record<string, Float64Array>;
  verdicts: Verdict[] | null;
  /** Empty for images. */
  columns: string[];
  /** Each column's share in each of these rows, whether or not an explanation was asked for. */
  blameOf: (rows: number[]) => ArrayLike<number>;
  /** If one was: the shares, [rows, columns], or a picture for each image. */
  shares?: Float32Array | undefined;
  heatMaps?: string[] | undefined;
  /** For an image: how its likeliest classes rebuild it, if the method does that. */
  rebuild?: ((row: number) => Promise<Answer['reconstructions']>) | undefined;
  /** Why a row has no answer. Its values mean nothing. */
  faults: Map<number, string>;
}

/** The part of them that is data, and so can go to another thread. */
type Stated = Omit<Answers, 'blameOf' | 'rebuild'>;

/** A batch of a file's results. */
export interface Scored {
  /** The number of its first row in the file, counted from 1. */
  first: number;
  ids: (string | null)[] | undefined;
  version: string;
  answers: Stated;
}

/** @param values [rows, names] */
function byName(names: string[], values: ArrayLike<number>, row: number): Record<string, number> {
  // With no prototype, any name is an ordinary key.
  const named: Record<string, number> = Object.create(null);
  for (let i = 0; i < names.length; i++) named[names[i]!] = values[row * names.length + i]!;
  return named;
}

function saidAt(said: Answers['said'], row: number): Omit<Answer, 'scores' | 'verdict'> {
  switch (said.task) {
    case 'classification': {
      const { classes, predicted, probabilities, members } = said;
      return {
        prediction: classes[predicted[row]!]!,
        probabilities: byName(classes, probabilities, row),
        conformalSet: members && classes.filter((_, c) => members[row * classes.length + c]),
      };
    }
    case 'regression': {
      const { values, intervals } = said;
      return {
        prediction: values[row]!,
        interval: intervals && { low: intervals.low[row]!, high: intervals.high[row]! },
      };
    }
    case 'super-resolution':
      return { prediction: said.pictures[row]! };
  }
}

export const answerAt = (
  { said, scores, verdicts, columns, shares, heatMaps }: Stated,
  row: number,
): Answer => ({
  ...saidAt(said, row),
  scores: Object.fromEntries(Object.entries(scores).map(([name, values]) => [name, values[row]!])),
  verdict: verdicts?.[row] ?? null,
  explanation: shares && byName(columns, shares, row),
  heatMap: heatMaps?.[row],
});
