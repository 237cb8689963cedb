import type { Example, Metric, Split, StoredTable } from '@credence/contracts';
import type { PredictedSet } from '@credence/data';
import type { Calibration, Operation, Report, Scores } from '@credence/metrics';

/** What a version gave on some rows. Each task adds its own kind of prediction. */
export interface Predicted {
  /** The name of the OOD set, or null for the evaluated rows. */
  ood: string | null;
  keys: () => string[];
  scores: Scores;
}

/** One task's part in calibrating and evaluating a version. */
export interface Examiner<
  Rows extends Predicted = Predicted,
  Labelled extends Rows = Rows,
> extends Disposable {
  calibrate(dataset: StoredTable): Promise<Calibration>;
  /** @param folder Where to write what is too large to keep. */
  predictLabelled(
    dataset: StoredTable,
    splits: readonly Split[],
    folder?: string,
  ): Promise<Labelled>;
  predictOod(table: StoredTable): Promise<Rows>;
  measure(familiar: Labelled, oodSets: Record<string, Scores>, operation: Operation): Report;
  /** Tests on altered copies of the rows. */
  probe(familiar: Labelled, operation: Operation): { sets: Rows[]; metrics: Metric[] };
  /** Its own columns in the file of predictions. */
  columnsOf(rows: Rows, operation: Operation): PredictedSet['columns'];
  countFitted(familiar: Labelled, trainedOn: StoredTable): Promise<number>;
  examplesOf(familiar: Labelled, unfamiliar: Rows[], operation: Operation): Promise<Example[]>;
  warningsOf(familiar: Labelled): string[];
}
