import {
  datasetOptions,
  type Period,
  type Progress,
  type ScoringOptions,
} from '@credence/contracts';

import type { Database } from '../database.ts';
import type { Preprocessing } from '../preprocessing.ts';
import type { Intake } from '../sources/source.ts';
import type { Inputs } from './answers.ts';

export interface Batch {
  inputs: Inputs;
  /** Absent if the file has none. */
  ids?: (string | null)[] | undefined;
  /** When each row's period starts, in milliseconds, or NaN. Absent with no time column. */
  starts?: Float64Array | undefined;
  /** Why a row cannot be scored. */
  faults: Map<number, string>;
}

/** A user's file, read as a model would read it. */
export interface Scorable {
  rows: number;
  period: Period | null;
  warnings: string[];
  /** In the file's order. */
  batches: AsyncIterable<Batch>;
}

export interface Opening {
  intake: Intake;
  file: string;
  preprocessing: Preprocessing;
  options: ScoringOptions;
}

/** Takes any format that a dataset may have. */
export async function openScorable(
  db: Database,
  file: string,
  preprocessing: Preprocessing,
  options: ScoringOptions,
  report: (progress: Progress) => void,
): Promise<Scorable> {
  const intake = {
    db,
    options: datasetOptions.parse({
      sheet: options.sheet,
      // A name to know the header by.
      label: preprocessing.features[0]?.name,
      task: preprocessing.upscale && 'super-resolution',
    }),
    pixels: db.scratchFile(),
    report,
    tidyLines: false,
    unlabelled: true,
  };
  const { open } = await (preprocessing.image ? import('./images.ts') : import('./table.ts'));
  return open({ intake, file, preprocessing, options });
}
