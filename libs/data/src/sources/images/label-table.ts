import { parse } from 'node:path/posix';

import { badInput, plural, quote, quoteAll } from '@credence/contracts';

import type { Member } from '../archives.ts';
import { splitNamed, type Intake, type Source } from '../source.ts';
import { openTableMember } from '../tables/open.ts';
import type { Annotation, Picture } from './picture.ts';

interface Table {
  file: string;
  source: Source;
  rows: string[][];
  /** The position of the column that names the images. */
  naming: number;
}

/** Finds the images that a cell may mean: by any end of their paths, with or without the extension. */
function finderOf(pictures: Picture[]): (cell: string) => Picture[] {
  const byName = new Map<string, Picture[]>();
  for (const picture of pictures) {
    const parts = picture.member.name.toLowerCase().split('/');
    for (const tail of parts.map((_, i) => parts.slice(i).join('/'))) {
      for (const name of [tail, tail.slice(0, -parse(tail).ext.length)])
        byName.getOrInsert(name, []).push(picture);
    }
  }
  return (cell) => {
    // The table may give a longer path than ours, from its author's machine.
    const parts = cell.toLowerCase().split(/[/\\]/);
    return parts.map((_, i) => byName.get(parts.slice(i).join('/'))).find(Boolean) ?? [];
  };
}

/** Joins to the images the tables that name them, if any does. */
export async function readLabelTable(
  intake: Intake,
  members: Member[],
  pictures: Picture[],
): Promise<Annotation | undefined> {
  const find = finderOf(pictures);
  const tables: Table[] = [];
  for (const member of members) {
    const source = await openTableMember(intake, member);
    const cells = (await intake.db.connection.runAndReadAll(source.sql)).getRows() as (
      | string
      | null
    )[][];
    const rows = cells
      .map((row) => row.map((cell) => cell?.trim().normalize() ?? ''))
      .filter((row) => row.some(Boolean));
    // Distinct images are counted, because the labels 0 and 1 also name 0.png and 1.png.
    const named = source.names.map(
      (_, i) => new Set(rows.map((row) => find(row[i]!)[0]).filter(Boolean)).size,
    );
    const most = Math.max(...named);
    if (most > Math.min(rows.length, pictures.length) / 2)
      tables.push({ file: member.name, source, rows, naming: named.indexOf(most) });
  }
  const [first] = tables;
  if (!first) return undefined;

  const besides = <T>(cells: T[], { naming }: Table): T[] => cells.toSpliced(naming, 1);
  const names = besides(first.source.names, first);
  const cellsOf = new Map<Picture, string[]>();
  for (const table of tables) {
    if (besides(table.source.names, table).join() !== names.join()) {
      throw badInput(
        `${quote(first.file)} and ${quote(table.file)} both name the images, with different columns. Keep one.`,
      );
    }
    for (const row of table.rows) {
      const name = row[table.naming]!;
      const found = find(name);
      const problem =
        found.length === 0
          ? 'is not there'
          : found.length > 1
            ? 'could be several images'
            : cellsOf.has(found[0]!) && 'is named twice';
      if (problem) throw badInput(`${quote(table.file)} names ${quote(name)}, which ${problem}.`);
      cellsOf.set(found[0]!, besides(row, table));
    }
  }
  const unnamed = pictures
    .filter((picture) => !cellsOf.has(picture))
    .map(({ member }) => member.name);
  if (unnamed.length > 0)
    throw badInput(
      `${quote(first.file)} has no row for ${plural(unnamed.length, 'image')}: ${quoteAll(unnamed, 3)}.`,
    );

  const candidates = [...names.keys()].filter(
    (i) => !first.rows.every((row) => splitNamed(besides(row, first)[i]!)),
  );
  if (intake.options.label === null && candidates.length > 1) {
    throw badInput(
      `${quote(first.file)} has the columns ${quoteAll(names)}. Choose one with --label.`,
    );
  }
  return {
    names,
    cellsOf: (picture) => cellsOf.get(picture)!,
    label: candidates[0],
    warnings: first.source.warnings,
  };
}
