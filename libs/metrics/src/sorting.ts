// A radix sort of pairs: a 32-bit word, then its row. On a million it is several times as fast as any that JavaScript has.

const DIGIT_BITS = 11;
const DIGITS = 2 ** DIGIT_BITS;
/** Fewer pairs than this are not worth counting digits for. */
const FEW = 64;

/** Copies pairs in the order of one digit of their words. */
function sortByDigit(from: Uint32Array, to: Uint32Array, shift: number): void {
  const starts = new Int32Array(DIGITS + 1);
  for (let i = 0; i < from.length; i += 2) starts[((from[i]! >>> shift) & (DIGITS - 1)) + 1]! += 2;
  for (let digit = 1; digit < DIGITS; digit++) starts[digit]! += starts[digit - 1]!;
  for (let i = 0; i < from.length; i += 2) {
    const digit = (from[i]! >>> shift) & (DIGITS - 1);
    const at = starts[digit]!;
    starts[digit] = at + 2;
    to[at] = from[i]!;
    to[at + 1] = from[i + 1]!;
  }
}

function sortPairs(pairs: Uint32Array, start: number, end: number): void {
  if (end - start >= 2 * FEW) {
    const [part, spare] = [pairs.subarray(start, end), new Uint32Array(end - start)];
    sortByDigit(part, spare, 0);
    sortByDigit(spare, part, DIGIT_BITS);
    sortByDigit(part, spare, 2 * DIGIT_BITS);
    return part.set(spare);
  }
  for (let next = start + 2; next < end; next += 2) {
    const word = pairs[next]!;
    const row = pairs[next + 1]!;
    let at = next;
    for (; at > start && pairs[at - 2]! > word; at -= 2) {
      pairs[at] = pairs[at - 2]!;
      pairs[at + 1] = pairs[at - 1]!;
    }
    pairs[at] = word;
    pairs[at + 1] = row;
  }
}

export interface Ranking {
  groups: number;
  /** Each row's group, numbered by rising value. */
  groupOf: Int32Array;
}

/** Sorts by the high word of each value, and by the low one only where those tie. */
export function rank(values: Float64Array): Ranking {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  // With the bits of negative values flipped, words are ordered as their values are. -0 is not negative.
  const flip = (row: number): number => -Number(values[row]! < 0);
  const pairs = new Uint32Array(words.length);
  for (let row = 0; row < values.length; row++) {
    pairs[2 * row] = (words[2 * row + 1]! | (1 << 31)) ^ flip(row);
    pairs[2 * row + 1] = row;
  }
  sortPairs(pairs, 0, pairs.length);

  const groupOf = new Int32Array(values.length);
  let groups = 0;
  for (let start = 0, end = 2; start < pairs.length; start = end, end += 2) {
    while (end < pairs.length && pairs[end] === pairs[start]) end += 2;
    if (end - start > 2) {
      for (let i = start; i < end; i += 2)
        pairs[i] = words[2 * pairs[i + 1]!]! ^ flip(pairs[i + 1]!);
      sortPairs(pairs, start, end);
    }
    for (let i = start; i < end; i += 2) {
      if (i === start || pairs[i] !== pairs[i - 2]) groups++;
      groupOf[pairs[i + 1]!] = groups - 1;
    }
  }
  return { groups, groupOf };
}

/** The values that were ranked, from the least. */
export function inRisingOrder(values: Float64Array, { groups, groupOf }: Ranking): Float64Array {
  const starts = new Int32Array(groups + 1);
  for (let row = 0; row < values.length; row++) starts[groupOf[row]! + 1]!++;
  for (let group = 1; group < groups; group++) starts[group]! += starts[group - 1]!;
  const sorted = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) sorted[starts[groupOf[row]!]!++] = values[row]!;
  return sorted;
}
