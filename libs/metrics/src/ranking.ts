import type { Ranking } from './sorting.ts';
import { rowsWhere, type Counts } from './summaries.ts';

// Rank metrics sort once, into groups of equal values. After that a resample costs one linear
// pass, and tied rows are treated alike because no metric can tell them apart.

function gathered(values: Int32Array, places: Int32Array): Int32Array {
  const found = new Int32Array(places.length);
  for (let i = 0; i < places.length; i++) found[i] = values[places[i]!]!;
  return found;
}

/** The number of negative and of positive rows in each group. */
export interface Tally {
  negatives: Int32Array;
  positives: Int32Array;
}

/** The returned function overwrites its previous result. */
export function tallier(
  { groups, groupOf }: Ranking,
  positive: Uint8Array,
): (counts: Counts) => Tally {
  const cells = new Int32Array(2 * groups);
  const cellOf = new Int32Array(groupOf.length);
  for (let row = 0; row < cellOf.length; row++)
    cells[(cellOf[row] = groupOf[row]! + groups * positive[row]!)]!++;
  // One cell often holds most rows. It is not counted, but given what is left.
  let fullest = 0;
  for (let cell = 1; cell < cells.length; cell++)
    if (cells[cell]! > cells[fullest]!) fullest = cell;
  const rows = rowsWhere(cellOf.length, (row) => cellOf[row] !== fullest);
  const targets = gathered(cellOf, rows);
  const tally = { negatives: cells.subarray(0, groups), positives: cells.subarray(groups) };
  return (counts) => {
    cells.fill(0);
    let counted = 0;
    for (let i = 0; i < rows.length; i++) {
      const count = counts[rows[i]!]!;
      cells[targets[i]!]! += count;
      counted = (counted + count) | 0;
    }
    cells[fullest] = counts.total - counted;
    return tally;
  };
}

/** The number of rows in each group, and the sum of their losses. */
export interface Losses {
  sizes: Int32Array;
  losses: Float64Array;
  rows: number;
}

/** The returned function overwrites its previous result. */
export function lossTallier(
  { groups, groupOf }: Ranking,
  loss: Float64Array,
): (counts: Counts) => Losses {
  const [sizes, losses] = [new Int32Array(groups), new Float64Array(groups)];
  const lossy = rowsWhere(loss.length, (row) => loss[row] !== 0);
  return (counts) => {
    sizes.fill(0);
    losses.fill(0);
    for (let row = 0; row < groupOf.length; row++) sizes[groupOf[row]!]! += counts[row]!;
    for (let i = 0; i < lossy.length; i++) {
      const row = lossy[i]!;
      losses[groupOf[row]!]! += counts[row]! * loss[row]!;
    }
    return { sizes, losses, rows: counts.total };
  };
}

/** Joins neighbouring groups that hold only one and the same kind of row. That leaves an AUROC as it is, with far fewer to visit. */
export function coarsened({ groups, groupOf }: Ranking, positive: Uint8Array): Ranking {
  const BOTH = 3;
  const kinds = new Uint8Array(groups);
  for (let row = 0; row < groupOf.length; row++) kinds[groupOf[row]!]! |= 1 + positive[row]!;
  const joined = new Int32Array(groups);
  for (let group = 1; group < groups; group++)
    joined[group] = joined[group - 1]! + Number((kinds[group]! | kinds[group - 1]!) === BOTH);
  return { groups: joined.at(-1)! + 1, groupOf: gathered(joined, groupOf) };
}
