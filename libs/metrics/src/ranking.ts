import { rankingOf, type Ranking, type Sorted } from './sorting.ts';
import { differ, type Counts } from './summaries.ts';

// Rank metrics sort once, into groups of equal values. After that a resample costs one linear
// pass, and tied rows are treated alike because no metric can tell them apart.

/** The number of negative and of positive rows in each group. */
export interface Tally {
  negatives: Int32Array;
  positives: Int32Array;
}

/** About how many rows tell which cell is the fullest. */
const SAMPLE = 1000;

/** The returned function overwrites its previous result. */
export function tallier(
  { groups, groupOf }: Ranking,
  positive: Uint8Array,
): (counts: Counts) => Tally {
  const cells = new Int32Array(2 * groups);
  // One cell often holds most rows. It is not counted, but given what is left.
  let fullest = 0;
  for (let row = 0; row < groupOf.length; row += Math.ceil(groupOf.length / SAMPLE)) {
    const cell = groupOf[row]! + groups * positive[row]!;
    if (++cells[cell]! > cells[fullest]!) fullest = cell;
  }
  const [rows, targets] = [new Int32Array(groupOf.length), new Int32Array(groupOf.length)];
  const listed = listOutside(fullest, { groups, groupOf }, positive, { rows, targets });
  const tally = { negatives: cells.subarray(0, groups), positives: cells.subarray(groups) };
  return (counts) => {
    cells.fill(0);
    let counted = 0;
    for (let i = 0; i < listed; i++) {
      const count = counts[rows[i]!]!;
      cells[targets[i]!]! += count;
      counted = (counted + count) | 0;
    }
    cells[fullest] = counts.total - counted;
    return tally;
  };
}

/** Lists the rows that are not in one cell, and their own cells. Gives how many they are. */
function listOutside(
  skipped: number,
  { groups, groupOf }: Ranking,
  positive: Uint8Array,
  { rows, targets }: Record<'rows' | 'targets', Int32Array>,
): number {
  let count = 0;
  for (let row = 0; row < groupOf.length; row++) {
    const cell = groupOf[row]! + groups * positive[row]!;
    rows[count] = row;
    targets[count] = cell;
    count += differ(cell, skipped);
  }
  return count;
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
  loss: Uint8Array | Float64Array,
): (counts: Counts) => Losses {
  const [sizes, losses] = [new Int32Array(groups), new Float64Array(groups)];
  const lossy = rowsWithLoss(loss);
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

function rowsWithLoss(loss: Uint8Array | Float64Array): Int32Array {
  const rows = new Int32Array(loss.length);
  let count = 0;
  for (let row = 0; row < loss.length; row++) if (loss[row] !== 0) rows[count++] = row;
  return rows.subarray(0, count);
}

/** Joins neighbouring groups that hold only one and the same kind of row. That leaves an AUROC as it is, with far fewer to visit. */
export function coarsened({ order, groupAt }: Sorted, positive: Uint8Array): Ranking {
  return rankingOf({ order, groupAt: joined(groupAt, kindsOf({ order, groupAt }, positive)) });
}

function joined(groupAt: Int32Array, kinds: Uint8Array): Int32Array {
  const BOTH = 3;
  const joinedAt = new Int32Array(groupAt.length);
  for (let at = 1, count = 0; at < groupAt.length; at++) {
    const group = groupAt[at]!;
    const last = groupAt[at - 1]!;
    joinedAt[at] = count += (group - last) & ~differ(kinds[group]! | kinds[last]!, BOTH);
  }
  return joinedAt;
}

/** For each group: 1 if it holds a negative row, plus 2 if it holds a positive one. */
function kindsOf({ order, groupAt }: Sorted, positive: Uint8Array): Uint8Array {
  const kinds = new Uint8Array(order.length);
  for (let at = 0; at < order.length; at++) kinds[groupAt[at]!]! |= 1 + positive[order[at]!]!;
  return kinds;
}
