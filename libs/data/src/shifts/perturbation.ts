import { seededRandom, type FloatArray } from '@credence/contracts';

import { isMissing, type ColumnValues } from '../cells.ts';
import { encode, widthsOf, type Preprocessing } from '../preprocessing.ts';

export interface Perturbed {
  inputs: FloatArray;
  /** The column that was changed in each row. */
  columns: Int32Array;
}

/**
 * The test of explanations in the ReconstructionNet paper: one column of each row gains N(0.5, 0.1).
 * A number gains that share of its training range, however it is scaled, and text gains it on one input.
 */
export function perturbColumns(preprocessing: Preprocessing, cells: ColumnValues[]): Perturbed {
  const { features } = preprocessing;
  const random = seededRandom(0);
  const rows = { length: cells[0]!.length };
  const columns = Int32Array.from(rows, () => random.below(features.length));
  const gains = Float64Array.from(rows, () => 0.5 + 0.1 * random.normal());

  const changed = cells.map((column) => column.slice());
  for (const [row, i] of columns.entries()) {
    const feature = features[i]!;
    if (feature.type !== 'number') continue;
    const cell = cells[i]![row];
    changed[i]![row] =
      (isMissing(cell) ? feature.mean : Number(cell)) + gains[row]! * feature.range!.width;
  }
  const inputs = encode(preprocessing, changed);

  const widths = widthsOf(preprocessing);
  let end = 0;
  const starts = widths.map((width) => (end += width) - width);
  for (const [row, i] of columns.entries()) {
    if (features[i]!.type === 'text')
      inputs.values[row * end + starts[i]! + random.below(widths[i]!)]! += gains[row]!;
  }
  return { inputs, columns };
}
