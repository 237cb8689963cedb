// How people write cells. The patterns are read by both JavaScript and DuckDB.

/** Compared in lower case. "None" is absent because it is so often a real category. */
export const MISSING_MARKS = ['', '?', 'na', 'n/a', '#n/a', 'nan', 'null', '<na>', String.raw`\n`];

/** These mean "missing" too, but only among numbers. */
export const MISSING_NUMBER_MARKS = ['-', '--', '–', '—', '.', 'none', 'n.a.'];

function numberPattern(decimal: string, thousands: string): string {
  const plain = String.raw`(\d+([${decimal}]\d*)?|[${decimal}]\d+)([eE][+-]?\d+)?`;
  const grouped = String.raw`[1-9]\d{0,2}([${thousands}${SPACING}]\d{3})+([${decimal}]\d*)?`;
  return `[-+−]?(${plain}|${grouped})`;
}

/** What may stand between thousands, whatever the decimal mark. */
export const SPACING = " \u00A0\u202F'’";

export const POINT_NUMBER = numberPattern('.', ',');
export const COMMA_NUMBER = numberPattern(',', '.');

/** A number with a unit or an accountant's brackets. */
export const AMOUNT = String.raw`[-+(]?[$€£¥]? ?[-+]?\d[\d.,${SPACING}]*[$€£¥%]?\)?`;

const NUMBER = new RegExp(`^(${POINT_NUMBER}|${COMMA_NUMBER})$`);

export const isNumber = (cell: string): boolean => NUMBER.test(cell);

export const isText = (cell: string): boolean =>
  !isNumber(cell) && ![...MISSING_MARKS, ...MISSING_NUMBER_MARKS].includes(cell.toLowerCase());
