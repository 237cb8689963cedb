import { badInput, datasetOptions, quote, quoteAll } from '@credence/contracts';

import { spelledAlike } from '../categories.ts';
import { textsOf, type ColumnValues } from '../cells.ts';
import { stored, type Database } from '../database.ts';
import { readTable } from '../ingest/read.ts';
import { storedType } from '../profiling/statistics.ts';
import { everyRow, gatherColumns } from '../scan.ts';
import { layoutOf } from './layout.ts';

/** Rounding to two decimals can put a sum this far from 1. */
const SUM_TOLERANCE = 0.021;

type Texts = (string | null)[];

/** A file of predictions made elsewhere, in its own order. */
export interface Reported {
  rows: number;
  ids: Texts | undefined;
  labels: ColumnValues | undefined;
  groups: Texts | undefined;
  ood: Texts | undefined;
  /** Empty for regression. */
  classes: string[];
  /** Each class's probability, or else the prediction and its variance. */
  outputs: Float64Array[];
  scores: Map<string, Float64Array>;
  warnings: string[];
}

/** Reads it as any table is read, so it may come in any of their formats and spellings. */
export async function readReported(db: Database, file: string): Promise<Reported> {
  const options = datasetOptions.parse({});
  const intake = { db, options, pixels: db.scratchFile(), report() {}, tidyLines: false };
  const { source, table, ...layout } = await readTable(intake, file, db.scratchFile(), layoutOf);
  const typed = table.columns.map((column, position) => ({ position, type: storedType(column) }));
  const columns = await gatherColumns(db, stored(table.path), typed, everyRow(table.rows));

  const numbers = (position: number): Float64Array => {
    const values = columns[position]!;
    const { name, doubt } = table.columns[position]!;
    if (doubt) throw badInput(`Column ${quote(name)} ${doubt}. Correct the file.`);
    const row = Array.isArray(values)
      ? Math.max(
          0,
          values.findIndex((cell) => cell === null || !Number.isFinite(Number(cell))),
        )
      : values.findIndex((value) => !Number.isFinite(value));
    if (row === -1) return values as Float64Array;
    throw badInput(`Column ${quote(name)} has no finite number in row ${row + 1}.`);
  };
  const texts = (position: number): Texts | undefined =>
    columns[position] && textsOf(columns[position]);
  const groups = texts(layout.group);
  const classes = layout.classes.map(({ name }) => name);
  const outputs = layout.numeric.slice(0, classes.length || 2).map(numbers);
  if (classes.length > 0) checkProbabilities(outputs);
  else checkVariances(outputs[1]!);
  return {
    rows: table.rows,
    ids: texts(layout.id),
    labels: columns[layout.label],
    groups: groups && spelledAlike(groups),
    ood: texts(layout.ood),
    classes,
    outputs,
    scores: new Map(layout.scores.map(({ name, position }) => [name, numbers(position)])),
    warnings: [
      ...source.warnings,
      ...(layout.unknown.length > 0 ? [`Left out the columns ${quoteAll(layout.unknown)}.`] : []),
    ],
  };
}

function checkProbabilities(byClass: Float64Array[]): void {
  for (let row = 0; row < byClass[0]!.length; row++) {
    const total = byClass.reduce((sum, column) => sum + column[row]!, 0);
    const stray = byClass.find((column) => column[row]! < 0 || column[row]! > 1);
    if (stray || Math.abs(total - 1) > SUM_TOLERANCE)
      throw badInput(
        `Row ${row + 1} has ${stray ? `a probability of ${stray[row]}` : `probabilities that sum to ${total.toFixed(3)}`}. Give every class's, from 0 to 1, and not logits or percentages.`,
      );
  }
}

function checkVariances(variances: Float64Array): void {
  const row = variances.findIndex((variance) => variance < 0);
  if (row !== -1) throw badInput(`Row ${row + 1} has a variance of ${variances[row]}, below 0.`);
}
