import type { Counts } from './summaries.ts';

// Rank metrics sort once, into groups of equal values. After that a resample costs one linear
// pass, and tied rows are treated alike because no metric can tell them apart.

export interface Ranking {
  groups: number;
  /** Each row's group, numbered by rising value. */
  groupOf: Int32Array;
}

export function rank(values: Float64Array): Ranking {
  const distinct = values.toSorted().filter((value, i, all) => i === 0 || value !== all[i - 1]);
  const groupOf = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    let low = 0;
    let high = distinct.length - 1;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (distinct[middle]! < values[row]!) low = middle + 1;
      else high = middle;
    }
    groupOf[row] = low;
  }
  return { groups: distinct.length, groupOf };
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
  const cellOf = groupOf.map((group, row) => group + groups * positive[row]!);
  const tally = { negatives: cells.subarray(0, groups), positives: cells.subarray(groups) };
  return (counts) => {
    cells.fill(0);
    for (let row = 0; row < cellOf.length; row++) cells[cellOf[row]!]! += counts[row]!;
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
  return (counts) => {
    sizes.fill(0);
    losses.fill(0);
    for (let row = 0; row < groupOf.length; row++) {
      sizes[groupOf[row]!]! += counts[row]!;
      losses[groupOf[row]!]! += counts[row]! * loss[row]!;
    }
    return { sizes, losses, rows: counts.total };
  };
}

/** A mistake is a loss of 1. The returned function overwrites its previous result. */
export function mistakesAsLosses(groups: number): (tally: Tally, rows: number) => Losses {
  const [sizes, losses] = [new Int32Array(groups), new Float64Array(groups)];
  return ({ negatives, positives }, rows) => {
    for (let group = 0; group < groups; group++) {
      sizes[group] = negatives[group]! + positives[group]!;
      losses[group] = positives[group]!;
    }
    return { sizes, losses, rows };
  };
}

/** Joins neighbouring groups that hold only negative rows. That leaves an AUROC as it is, with far fewer to visit. */
export function coarsened({ groups, groupOf }: Ranking, positive: Uint8Array): Ranking {
  const hasPositive = new Uint8Array(groups);
  for (let row = 0; row < groupOf.length; row++) hasPositive[groupOf[row]!]! |= positive[row]!;
  const joined = new Int32Array(groups);
  for (let group = 1; group < groups; group++)
    joined[group] = joined[group - 1]! + (hasPositive[group]! | hasPositive[group - 1]!);
  return { groups: joined.at(-1)! + 1, groupOf: groupOf.map((group) => joined[group]!) };
}
