import type { Example, Metric, Rung, Split, StoredTable } from '@credence/contracts';
import type { PredictedSet } from '@credence/data';
import type { Calibration, Operation, Report, Scored, Scores } from '@credence/metrics';

/** What a version gave on some rows. Each task adds its own kind of prediction. */
export interface Predicted extends Scored {
  /** The name of the OOD set, or null for the evaluated rows. */
  ood: string | null;
  keys: () => string[];
  groupNames?: (string | null)[] | undefined;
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
  /** What thresholds do to a classifier's calibration rows. */
  ladderOf?(calibration: Labelled): Rung[];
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
