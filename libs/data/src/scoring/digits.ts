// Numbers as ASCII, with no string made on the way: `toPrecision` takes as long as a table's whole model.
// Each function starts at `at`, and returns the place after its last byte.

const DIGITS = 7;
const LEAST = 10 ** (DIGITS - 1);
const [ZERO, POINT, MINUS, E] = [48, 46, 45, 101];
/** Parsed, because `**` may be off in the last place. */
const POWERS = Float64Array.from({ length: 309 }, (_, power) => Number(`1e${power}`));

/** Zeros in front make up the `count`. */
function printDigits(bytes: Buffer, at: number, value: number, count: number): number {
  for (let i = count - 1, rest = value | 0; i >= 0; i--) {
    const tens = (rest / 10) | 0;
    bytes[at + i] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  return at + count;
}

/** @param value From 0, and below 2³¹. */
export function printWhole(bytes: Buffer, at: number, value: number): number {
  let count = 1;
  while (value >= POWERS[count]!) count++;
  return printDigits(bytes, at, value, count);
}

/** Rounds as `toPrecision(7)` does. A whole number keeps `.0`, or a reader might take the column for integers. */
export function printShort(bytes: Buffer, at: number, value: number): number {
  const size = Math.abs(value);
  const exponent = size === 0 ? 0 : Math.floor(Math.log10(size)) | 0;
  const scaled = size * (POWERS[DIGITS - 1 - exponent] ?? NaN);
  const digits = (scaled + 0.5) | 0;
  const hasSeven = scaled >= LEAST && digits < 10 * LEAST && exponent < DIGITS - 1;
  // Near a tie, the product's own rounding could change the last digit.
  if (size !== 0 && !(hasSeven && Math.abs(scaled - digits) < 0.4999))
    return at + bytes.write(value.toPrecision(DIGITS), at);

  if (value < 0) bytes[at++] = MINUS;
  const isTiny = exponent < -6;
  const zeros = isTiny ? 0 : Math.max(0, -exponent);
  let end = printDigits(bytes, at + 1, digits, DIGITS + zeros);
  const point = at + Math.max(1, exponent + 1);
  for (let i = at; i < point; i++) bytes[i] = bytes[i + 1]!;
  bytes[point] = POINT;
  while (end > point + 2 && bytes[end - 1] === ZERO) end--;
  if (!isTiny) return end;
  bytes[end] = E;
  bytes[end + 1] = MINUS;
  return printWhole(bytes, end + 2, -exponent);
}
