import { differ } from './summaries.ts';

// A radix sort of rows by signed 32-bit keys. On a million it is several times as fast as any that JavaScript has.

const SIGN = 1 << 31;
/** Fewer rows than this are not worth counting digits for. */
const FEW = 64;
/** From this many, two passes with long digits beat four with short ones. */
const MANY = 2 ** 16;

interface Keyed {
  keys: Int32Array;
  rows: Int32Array;
}

const digitOf = (key: number, shift: number, mask: number): number =>
  ((key ^ SIGN) >>> shift) & mask;

function countDigits(keys: Int32Array, shift: number, mask: number): Int32Array {
  const counts = new Int32Array(mask + 1);
  for (let i = 0; i < keys.length; i++) counts[digitOf(keys[i]!, shift, mask)]!++;
  return counts;
}

/** Finds each key's place in the order of one digit. */
function placeByDigit(keys: Int32Array, shift: number, mask: number, places: Int32Array): void {
  let end = 0;
  const next = countDigits(keys, shift, mask).map((count) => (end += count) - count);
  for (let i = 0; i < keys.length; i++) places[i] = next[digitOf(keys[i]!, shift, mask)]!++;
}

function scatter(values: Int32Array, places: Int32Array, target: Int32Array): Int32Array {
  for (let i = 0; i < places.length; i++) target[places[i]!] = values[i]!;
  return target;
}

function sortByDigits(keyed: Keyed): void {
  const { length } = keyed.keys;
  const bits = length >= MANY ? 16 : 8;
  const places = new Int32Array(length);
  const spare: Keyed = { keys: new Int32Array(length), rows: new Int32Array(length) };
  // An even number of passes ends where it began.
  let [from, to] = [keyed, spare];
  for (let shift = 0; shift < 32; shift += bits) {
    placeByDigit(from.keys, shift, (1 << bits) - 1, places);
    scatter(from.keys, places, to.keys);
    scatter(from.rows, places, to.rows);
    [from, to] = [to, from];
  }
}

/** Rows with equal keys keep their order. */
function sortByKey({ keys, rows }: Keyed, start: number, end: number): void {
  if (end - start >= FEW)
    return sortByDigits({ keys: keys.subarray(start, end), rows: rows.subarray(start, end) });
  for (let next = start + 1; next < end; next++) {
    const key = keys[next]!;
    const row = rows[next]!;
    let at = next;
    for (; at > start && keys[at - 1]! > key; at--) {
      keys[at] = keys[at - 1]!;
      rows[at] = rows[at - 1]!;
    }
    keys[at] = key;
    rows[at] = row;
  }
}

/** Turns floats' bits, a sign and a magnitude, into signed numbers in the same order, in which -0 is 0. */
function signedKeys({ buffer }: Float32Array): Int32Array {
  const keys = new Int32Array(buffer);
  for (let i = 0; i < keys.length; i++) {
    const sign = keys[i]! >> 31;
    keys[i] = ((keys[i]! & ~SIGN) ^ sign) - sign;
  }
  return keys;
}

function everyRow(length: number): Int32Array {
  const rows = new Int32Array(length);
  for (let row = 0; row < length; row++) rows[row] = row;
  return rows;
}

function isRounded(floats: Float32Array, values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (floats[i] !== values[i]) return true;
  return false;
}

/** Sorts some rows by all the bits of their values: the low word, then the high one. */
function sortByWords(keyed: Keyed, values: Float64Array, start: number, end: number): void {
  const { keys, rows } = keyed;
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  for (let high = 0; high < 2; high++) {
    for (let at = start; at < end; at++) {
      const word = words[2 * rows[at]! + high]!;
      keys[at] = (high ? word & ~SIGN : word ^ SIGN) ^ (values[rows[at]!]! < 0 ? -1 : 0);
    }
    sortByKey(keyed, start, end);
  }
}

/** Parts the rows that only rounding has tied. Neighbours then have equal keys just if they have equal values. */
function breakTies(keyed: Keyed, values: Float64Array): void {
  const { keys, rows } = keyed;
  for (let start = 0, end = 1; start < keys.length; start = end++) {
    let isOneValue = true;
    for (; end < keys.length && keys[end] === keys[start]; end++)
      isOneValue &&= values[rows[end]!] === values[rows[start]!];
    if (!isOneValue) sortByWords(keyed, values, start, end);
    keys[start] = start;
    for (let at = start + 1; at < end; at++)
      keys[at] = isOneValue || values[rows[at]!] === values[rows[at - 1]!] ? keys[at - 1]! : at;
  }
}

/** Replaces each key with the number of changes of key before it. */
function numberRuns(keys: Int32Array): Int32Array {
  for (let at = 0, run = 0, last = keys[0]!; at < keys.length; at++) {
    const key = keys[at]!;
    keys[at] = run += differ(key, last);
    last = key;
  }
  return keys;
}

/** Rows by rising value, in groups of equal ones. */
export interface Sorted {
  order: Int32Array;
  /** The group at each place in that order. */
  groupAt: Int32Array;
}

/** Sorts by the nearest float32, which is enough where every value is one, as a network's are. */
export function sortRows(values: Float64Array): Sorted {
  const floats = new Float32Array(values);
  const mayTie = isRounded(floats, values);
  const keyed = { keys: signedKeys(floats), rows: everyRow(values.length) };
  sortByKey(keyed, 0, values.length);
  if (mayTie) breakTies(keyed, values);
  return { order: keyed.rows, groupAt: numberRuns(keyed.keys) };
}

export interface Ranking {
  groups: number;
  /** Each row's group, numbered by rising value. */
  groupOf: Int32Array;
}

export function rankingOf({ order, groupAt }: Sorted): Ranking {
  const groups = (groupAt.at(-1) ?? -1) + 1;
  return { groups, groupOf: scatter(groupAt, order, new Int32Array(order.length)) };
}

export const rank = (values: Float64Array): Ranking => rankingOf(sortRows(values));
