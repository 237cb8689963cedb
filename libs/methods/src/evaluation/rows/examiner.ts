import type { Executor } from '@credence/compute';
import type { Split, StoredTable } from '@credence/contracts';
import {
  countFittedRows,
  firstRows,
  readSamples,
  type Database,
  type Reading,
  type Samples,
} from '@credence/data';
import type { Calibration, Operation, Scores } from '@credence/metrics';

import { readingOf } from '../../bundle.ts';
import type { Fitted, Runner } from '../../predictor.ts';
import type { Workbench } from '../../training/fit.ts';
import { withGroups } from '../columns.ts';
import type { Examiner } from '../examiner.ts';
import { chooseExamples, OOD_EXAMPLES, type Judgement, type Source } from './examples.ts';
import { probe } from './probes.ts';

/** What differs between the tasks whose rows have one shape, and are held in memory together. */
export interface RowTask<Said, Truth> extends Pick<
  Examiner<Source & Said & Partial<Truth>, Source & Said & Partial<Truth> & Truth>,
  'measure' | 'ladderOf' | 'columnsOf' | 'warningsOf'
> {
  createRunner(executor: Executor, fitted: Fitted): Runner<Said>;
  read(
    db: Database,
    table: StoredTable,
    reading: Reading,
    splits: readonly Split[],
  ): Promise<Samples & Truth>;
  calibrate(rows: Said & Truth): Calibration;
  judge(rows: Said & Partial<Truth>, row: number, operation: Operation): Judgement;
}

export function rowExaminer<Said extends { scores: Scores }, Truth>(
  { db, executor }: Workbench,
  fitted: Fitted,
  task: RowTask<Said, Truth>,
): Examiner {
  type Rows = Source & Said & Partial<Truth>;
  const runner = task.createRunner(executor, fitted);
  const predict = (ood: string | null, samples: Samples): Rows =>
    ({ ood, ...samples, ...runner.run(samples.inputs) }) as Rows;
  /** Keeps only the examples' inputs, so that one such set at a time is in memory. */
  const predictOod = (name: string, samples: Samples): Rows => {
    const { inputs, cells } = firstRows(samples, OOD_EXAMPLES);
    return {
      ...predict(name, samples),
      inputs: { ...inputs, values: inputs.values.slice() },
      cells,
    };
  };
  const predictLabelled = async (
    table: StoredTable,
    splits: readonly Split[],
  ): Promise<Rows & Truth> =>
    withGroups(predict(null, await task.read(db, table, readingOf(fitted), splits))) as Rows &
      Truth;

  const examiner: Examiner<Rows, Rows & Truth> = {
    ...task,
    calibrate: async (dataset) => task.calibrate(await predictLabelled(dataset, ['calibration'])),
    predictLabelled,
    predictOod: async (table) =>
      predictOod(table.reference, await readSamples(db, table, fitted.preprocessing)),
    probe: (familiar, operation) => probe(executor, fitted, familiar, predictOod, operation),
    countFitted: (familiar, trainedOn) =>
      countFittedRows(db, familiar, trainedOn, fitted.preprocessing),
    examplesOf: (familiar, unfamiliar, operation) =>
      chooseExamples<Rows>(executor, fitted, operation, [familiar, ...unfamiliar], (rows, row) =>
        task.judge(rows, row, operation),
      ),
    [Symbol.dispose]: () => runner[Symbol.dispose](),
  };
  return examiner;
}
