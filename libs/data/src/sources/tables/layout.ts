import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

import { badInput, LIMITS, pastLimit, quote } from '@credence/contracts';
import { parse } from 'csv-parse/sync';

import { isNumber, isText } from '../../typing/spellings.ts';

// DuckDB's own sniffer may take the rows above a ragged one for a title and skip them unannounced,
// so the layout is decided here and DuckDB is held to it.

/** Where two fit equally the earlier wins, as a comma may be a decimal mark. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE_BYTES = 2 ** 20;
const SAMPLE_LINES = 200;

export const NOT_UTF8 =
  'The file is not UTF-8 text, nor another format that Credence reads. If it is a table, save it with the UTF-8 encoding ("CSV UTF-8" in Excel).';

export interface Layout {
  separator: string;
  /** Title and blank lines above the table. */
  skippedLines: number;
  hasHeader: boolean;
  names: string[];
  warnings: string[];
}

/**
 * @param label A name that the user expects in the header, if any.
 * @param known The separator, if it need not be found.
 */
export async function detectLayout(
  path: string,
  label: string | null,
  known?: string,
): Promise<Layout> {
  const sample = await readSample(path);
  const { separator, lines, width } = (known ? [known] : SEPARATORS)
    .map((each) => split(sample, each))
    .reduce((best, other) => (other.fit > best.fit ? other : best));
  if (!lines.some(isFilled)) throw badInput('The file is empty.');

  const first = lines.findIndex((cells) => isFullRow(cells, width));
  const hasHeader = first !== -1 && isHeader(lines[first]!, lines.slice(first + 1), label);
  // With no header below it, a short line is more likely a broken row than a title.
  const skippedLines = hasHeader
    ? first
    : lines.findIndex((cells) => isFilled(cells) && (width === 1 || !isTitle(cells)));
  const names = nameColumns(hasHeader ? lines[first]! : Array.from({ length: width }, () => ''));

  const titles = lines.slice(0, skippedLines).filter(isFilled);
  const warnings = titles.map(
    (cells) => `Skipped a line above the table: ${quote(cells.filter(Boolean).join(separator))}.`,
  );
  if (!hasHeader)
    warnings.push(`There is no header, so the columns are column1 to column${width}.`);
  return { separator, skippedLines, hasHeader, names, warnings };
}

async function readSample(path: string): Promise<string> {
  const bytes = await buffer(createReadStream(path, { end: SAMPLE_BYTES - 1 }));
  const whole = bytes.length < SAMPLE_BYTES ? bytes : bytes.subarray(0, bytes.lastIndexOf('\n'));
  if (!isUtf8(whole) || whole.includes(0)) throw badInput(NOT_UTF8);
  return whole.toString();
}

interface Reading {
  separator: string;
  lines: string[][];
  width: number;
  /** The share of lines that have that width. */
  fit: number;
}

function split(sample: string, separator: string): Reading {
  const lines = parse(sample, {
    bom: true,
    delimiter: separator,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_error: true,
    to: SAMPLE_LINES,
  }).map((cells) => cells.map((cell) => cell.trim()));
  const filled = lines.filter(isFilled);
  const [usual = []] = [...Map.groupBy(filled, ({ length }) => length).values()].toSorted(
    (a, b) => b.length - a.length || b[0]!.length - a[0]!.length,
  );
  const width = usual[0]?.length ?? 1;
  return { separator, lines, width, fit: width > 1 ? usual.length / filled.length : 0 };
}

const isFilled = (cells: string[]): boolean => cells.some(Boolean);

const isTitle = ([first = '', ...rest]: string[]): boolean => isText(first) && !isFilled(rest);

const isFullRow = (cells: string[], width: number): boolean =>
  cells.length === width &&
  cells.filter(Boolean).length >= width / 2 &&
  (width === 1 || !isTitle(cells));

function isHeader(first: string[], below: string[][], label: string | null): boolean {
  const column = (i: number): string[] => below.map((cells) => cells[i] ?? '');
  const holdsNumbers = (i: number): boolean =>
    column(i).filter(isNumber).length > column(i).filter(isText).length;

  if (label !== null && isText(label) && first.includes(label)) return true;
  if (first.some((cell, i) => isText(cell) && holdsNumbers(i))) return true;
  // pandas names unnamed columns 0, 1, 2 and so on.
  if (first.length > 2 && first.every((cell, i) => cell === String(i))) return true;
  return first.every((cell, i) => cell === '' || (!isNumber(cell) && !column(i).includes(cell)));
}

export function nameColumns(header: string[]): string[] {
  if (header.length > LIMITS.columns) throw pastLimit('The table', LIMITS.columns, 'columns');
  const names = header.map((name, i) => name.normalize() || `column${i + 1}`);
  const repeated = names.find((name, i) => names.indexOf(name) !== i);
  if (repeated === undefined) return names;
  throw badInput(`Two columns are named ${quote(repeated)}. Give each its own name.`);
}
