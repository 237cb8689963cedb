import quickselect from 'quickselect';

import { deal, neediest, TEST, TRAIN, zeros } from './deal.ts';
import { release } from './equals.ts';
import { OPEN } from './identity.ts';

// Each rule gives a split to every row that is OPEN, and leaves the other rows as they are.

export interface Pool {
  splits: Uint8Array;
  /** The share of each split. One that the file supplies itself has none. */
  shares: number[];
  /** Each row's class, or all zeros. */
  strata: Uint16Array;
  classes: number;
}

/** The rows of each class in each split that has a share, then those that are open. */
function tally({ splits, shares, strata, classes }: Pool): { known: number[]; fresh: number }[] {
  const tallies = Array.from({ length: classes }, () => ({ known: zeros(), fresh: 0 }));
  for (let row = 0; row < splits.length; row++) {
    const split = splits[row]!;
    if (split === OPEN) tallies[strata[row]!]!.fresh++;
    else if (shares[split]! > 0) tallies[strata[row]!]!.known[split]!++;
  }
  return tallies;
}

/** The last value that each split takes, if the splits take `quotas` of the lowest in turn. Reorders `values`. */
function cutOffs(values: Uint32Array | Float64Array, quotas: number[]): number[] {
  let end = 0;
  return quotas.map((quota) => {
    if (quota === 0) return -Infinity;
    const start = end;
    end += quota;
    quickselect(values as unknown as number[], end - 1, start);
    return values[end - 1]!;
  });
}

function splitOf(value: number, lasts: number[]): number {
  let split = TRAIN;
  while (split < TEST && value > lasts[split]!) split++;
  return split;
}

/** At random, with each class in the same shares. */
export function splitAtRandom(pool: Pool, shuffleOf: (row: number) => number): void {
  const { splits, shares, strata } = pool;
  const tallies = tally(pool);
  const shuffles = tallies.map(({ fresh }) => new Uint32Array(fresh));
  const filled = new Int32Array(tallies.length);
  for (let row = 0; row < splits.length; row++) {
    if (splits[row] === OPEN) shuffles[strata[row]!]![filled[strata[row]!]!++] = shuffleOf(row);
  }
  const lasts = tallies.map(({ fresh, known }, turn) =>
    cutOffs(shuffles[turn]!, deal(fresh, known, shares, turn)),
  );
  for (const each of shuffles) release(each);
  for (let row = 0; row < splits.length; row++) {
    if (splits[row] === OPEN) splits[row] = splitOf(shuffleOf(row), lasts[strata[row]!]!);
  }
}

/** Earliest for training and latest for testing. Rows of one time stay together. */
export function splitByTime({ splits, shares }: Pool, times: Float64Array): void {
  let lasts = zeros().fill(-Infinity);
  for (const [row, split] of splits.entries()) {
    if (split !== OPEN && shares[split]! > 0) lasts[split] = Math.max(lasts[split]!, times[row]!);
  }
  // Once there are cut-offs they stay, or new training rows would lie after old test rows.
  if (lasts[TRAIN] === -Infinity) {
    const open = times.filter((_, row) => splits[row] === OPEN);
    lasts = cutOffs(open, deal(open.length, zeros(), shares, 0));
  }
  // The latest rows must not spill into a split that the data supplies itself.
  lasts[shares.findLastIndex(Boolean)] = Infinity;
  for (const [row, time] of times.entries())
    if (splits[row] === OPEN) splits[row] = splitOf(time, lasts);
}

/** Below this many groups, filling every split comes before balancing the classes. */
const FEW_GROUPS = 20;

/**
 * Whole groups at random. A group counts toward the rarest class in it.
 * @param groups For each row, the first row of its group.
 */
export function splitByGroup(
  pool: Pool,
  groups: Int32Array,
  shuffleOf: (group: number) => number,
): void {
  const { splits, shares, strata } = pool;
  const tallies = tally(pool);
  const sizeOf = tallies.map(({ known, fresh }) => known.reduce((a, b) => a + b, fresh));
  const [rows, rarest] = [new Int32Array(groups.length), strata.slice()];
  for (const [row, group] of groups.entries()) {
    if (splits[row] !== OPEN) continue;
    rows[group]!++;
    if ((sizeOf[strata[row]!]! - sizeOf[rarest[group]!]! || strata[row]! - rarest[group]!) < 0)
      rarest[group] = strata[row]!;
  }

  const open = groups
    .filter((group, row) => group === row && rows[row]! > 0)
    .toSorted((a, b) => shuffleOf(a) - shuffleOf(b));
  const totals = zeros().map((_, split) =>
    tallies.reduce((sum, { known }) => sum + known[split]!, 0),
  );
  const few = open.length < FEW_GROUPS;
  for (const group of open) {
    const counts = few ? totals : tallies[rarest[group]!]!.known;
    const empty = few ? counts.findIndex((count, split) => count === 0 && shares[split]! > 0) : -1;
    splits[group] = empty === -1 ? neediest(counts, shares, rows[group]!, rarest[group]!) : empty;
    counts[splits[group]]! += rows[group]!;
  }
  for (const [row, group] of groups.entries())
    if (splits[row] === OPEN) splits[row] = splits[group]!;
}
