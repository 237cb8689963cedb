import { writeFile } from 'node:fs/promises';

import { badInput, indexOfName, messageOf, quote, quoteAll } from '@credence/contracts';
import readWorkbook, { type Sheet } from 'read-excel-file/node';

import { checkReadableWhole, openZip, type Member } from '../archives.ts';
import type { Intake, Source } from '../source.ts';
import { openDelimited } from './delimited.ts';

export const isWorkbook = (members: Member[]): boolean =>
  members.some(({ name }) => name === 'xl/workbook.xml');

/** A sheet has the same titles, headers and spellings as a CSV file, so it is read as one. */
export async function openWorkbook(intake: Intake, path: string): Promise<Source> {
  using archive = await openZip(path);
  checkReadableWhole(
    "The workbook's unpacked size",
    archive.members.reduce((sum, { bytes }) => sum + bytes, 0),
  );
  const sheets = await readWorkbook(path).catch((error: unknown) => {
    throw badInput(`The file cannot be read as an .xlsx workbook: ${messageOf(error)}.`);
  });
  const csv = intake.db.scratchFile();
  await writeFile(
    csv,
    chooseSheet(sheets, intake.options.sheet)
      .data.map((cells) => `${cells.map(asField).join()}\n`)
      .join(''),
  );
  return { ...(await openDelimited(intake, csv, ',')), typed: true };
}

function asField(cell: unknown): string {
  const text =
    cell instanceof Date
      ? cell.toISOString()
      : String((cell as string | number | boolean | null) ?? '');
  return `"${text.replaceAll('"', '""')}"`;
}

function chooseSheet(sheets: Sheet[], wanted: string | null): Sheet {
  const names = sheets.map(({ sheet }) => sheet);
  if (wanted !== null) {
    const chosen = sheets[indexOfName(names, wanted)];
    if (chosen) return chosen;
    throw badInput(`There is no sheet ${quote(wanted)}. The sheets are ${quoteAll(names)}.`);
  }
  const tables = sheets.filter(
    ({ data }) =>
      data.filter((cells) => cells.filter((cell) => cell !== null).length > 1).length > 1,
  );
  if (tables.length <= 1) return tables[0] ?? sheets[0]!;
  throw badInput(
    `Several sheets hold tables: ${quoteAll(tables.map(({ sheet }) => sheet))}. Choose one with --sheet.`,
  );
}
