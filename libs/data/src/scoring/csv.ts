import { asText } from '@credence/contracts/format';
import { csvFormatValue } from 'd3-dsv';

import { printShort, printWhole } from './digits.ts';
import type { Cells, Sheet } from './fields.ts';

const [COMMA, NEWLINE, BAR] = [44, 10, 124];
const LONGEST_NUMBER = 25;

interface Printer {
  /** The most bytes that all of a column's cells take. */
  room: number;
  /** Returns the place after the cell. */
  print(bytes: Buffer, at: number, row: number): number;
}

const quoted = (text: string): string => csvFormatValue(asText(text));
const total = (sizes: number[]): number => sizes.reduce((sum, size) => sum + size, 0);

/** For a few bytes, a loop is quicker than `set`. */
function copy(bytes: Buffer, at: number, from: Buffer): number {
  for (let i = 0; i < from.length; i++) bytes[at + i] = from[i]!;
  return at + from.length;
}

function textPrinter(values: (string | null)[]): Printer {
  const texts = values.map((text) => text && quoted(text));
  return {
    room: total(texts.map((text) => 3 * (text?.length ?? 0))),
    print: (bytes, at, row) => (texts[row] ? at + bytes.write(texts[row], at) : at),
  };
}

function setPrinter(names: string[], members: Float64Array[], rows: number): Printer {
  const texts = names.map(asText);
  // A signed number is safe alone, but before a bar it starts a formula.
  if (texts.some((text) => quoted(`${text}|`) !== `${text}|`))
    return textPrinter(
      Array.from({ length: rows }, (_, row) =>
        texts.filter((_text, c) => members[c]![row]).join('|'),
      ),
    );
  const encoded = texts.map((text) => Buffer.from(text));
  return {
    room: rows * total(encoded.map(({ length }) => length + 1)),
    print(bytes, start, row) {
      let at = start;
      for (let c = 0; c < members.length; c++) {
        if (!members[c]![row]) continue;
        if (at > start) bytes[at++] = BAR;
        at = copy(bytes, at, encoded[c]!);
      }
      return at;
    },
  };
}

function printerOf(cells: Cells, rows: number): Printer {
  if (cells.kind === 'text') return textPrinter(cells.values);
  if (cells.kind === 'set')
    return cells.members ? setPrinter(cells.texts, cells.members, rows) : textPrinter([]);
  const { values } = cells;
  if (!values) return textPrinter([]);
  const room = rows * LONGEST_NUMBER;
  switch (cells.kind) {
    case 'whole':
      return { room, print: (bytes, at, row) => printWhole(bytes, at, values[row]!) };
    case 'short':
      return { room, print: (bytes, at, row) => printShort(bytes, at, values[row]!) };
    case 'exact':
      return { room, print: (bytes, at, row) => at + bytes.write(`${values[row]}`, at) };
    case 'coded': {
      const encoded = cells.texts.map((text) => Buffer.from(quoted(text)));
      return {
        room: rows * Math.max(...encoded.map(({ length }) => length)),
        print: (bytes, at, row) => copy(bytes, at, encoded[values[row]!]!),
      };
    }
  }
}

export function csv({ fields, errors, isFirst }: Sheet & { isFirst: boolean }): Uint8Array {
  const rows = errors.length;
  const header = Buffer.from(isFirst ? `${fields.map(({ name }) => quoted(name)).join()}\n` : '');
  const printers = fields.map((field) => printerOf(field, rows));
  const bytes = Buffer.allocUnsafeSlow(
    header.length + total(printers.map(({ room }) => room + rows)),
  );
  let at = header.copy(bytes);
  for (let row = 0; row < rows; row++)
    for (let i = 0; i < fields.length; i++) {
      if (!(errors[row] && fields[i]!.isAnswer)) at = printers[i]!.print(bytes, at, row);
      bytes[at++] = i < fields.length - 1 ? COMMA : NEWLINE;
    }
  return new Uint8Array(bytes.subarray(0, at));
}
