// Finds the rows that share a 64-bit hash, among many millions.

/** For each row, the first row with the same hash. */
export function firstEquals(hashes: Uint32Array): Int32Array {
  const words = new Int32Array(hashes.buffer, hashes.byteOffset, hashes.length);
  const first = new Int32Array(hashes.length / 2);
  for (let row = 0; row < first.length; row++) first[row] = row;
  const buckets = bucketRows(words);
  for (const rows of buckets) linkEquals(words, rows, first);
  release(buckets[0]!);
  return first;
}

/** One hash table of all the rows would miss the CPU's cache at every step. A bucket's fits in it. */
const BUCKETS = 1024;

/** The rows in each bucket, in order. The buckets are views of one array. */
function bucketRows(words: Int32Array): Int32Array[] {
  const rows = new Int32Array(words.length / 2);
  const bucketOf = (row: number): number => words[2 * row + 1]! & (BUCKETS - 1);
  const next = new Int32Array(BUCKETS + 1);
  for (let row = 0; row < rows.length; row++) next[bucketOf(row) + 1]!++;
  for (let bucket = 0; bucket < BUCKETS; bucket++) next[bucket + 1]! += next[bucket]!;
  const buckets = Array.from({ length: BUCKETS }, (_, i) => rows.subarray(next[i], next[i + 1]));
  for (let row = 0; row < rows.length; row++) rows[next[bucketOf(row)]!++] = row;
  return buckets;
}

/** Points each of `rows` that repeats a hash at the first one that has it. */
function linkEquals(words: Int32Array, rows: Int32Array, first: Int32Array): void {
  // Gathered in a loop with no branch, so that the cache misses overlap.
  const lows = new Int32Array(rows.length);
  for (let i = 0; i < rows.length; i++) lows[i] = words[2 * rows[i]!]!;
  // Open addressing, with each slot a place in `rows` plus one.
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * rows.length + 1)));
  for (let i = 0; i < rows.length; i++) {
    for (let probe = lows[i]!; ; probe++) {
      const slot = probe & (slots.length - 1);
      const other = slots[slot]! - 1;
      if (other === -1) {
        slots[slot] = i + 1;
        break;
      }
      if (lows[other] === lows[i] && words[2 * rows[other]! + 1] === words[2 * rows[i]! + 1]) {
        first[rows[i]!] = rows[other]!;
        break;
      }
    }
  }
  release(lows);
  release(slots);
}

/** Numbers each row among its equals, from 1. */
export function numberOccurrences(first: Int32Array): Uint32Array {
  const occurrences = new Uint32Array(first.length);
  // Each first row counts for its equals, and is then set right.
  for (let row = 0; row < first.length; row++) occurrences[row] = ++occurrences[first[row]!]!;
  for (let row = 0; row < first.length; row++) if (first[row] === row) occurrences[row] = 1;
  return occurrences;
}

/** Frees a large array now. The collector would leave it until memory had doubled. */
export function release({ buffer }: { buffer: ArrayBufferLike }): void {
  (buffer as ArrayBuffer).transfer(0);
}
