import { badInput, indexOfName, quote, quoteAll } from '@credence/contracts';

import { literal } from '../../database.ts';
import type { Member } from '../archives.ts';
import { unwrapMember, type PlainFile } from '../formats.ts';
import { SPLIT_COLUMN, splitIn, type Intake, type Source } from '../source.ts';
import { openDelimited } from './delimited.ts';
import { openJson, openParquet } from './structured.ts';
import { openWorkbook } from './workbook.ts';

export const isTable = ({ name }: Member): boolean =>
  /\.(csv|tsv|parquet|json|jsonl|ndjson|xlsx)(\.gz)?$/i.test(name);

export function openTable(intake: Intake, { path, format }: PlainFile): Promise<Source> {
  switch (format) {
    case 'parquet':
      return openParquet(intake.db, path);
    case 'json':
      return openJson(intake.db, path);
    case 'zip':
      return openWorkbook(intake, path);
    case 'delimited':
    case 'idx':
      return openDelimited(intake, path);
  }
}

export const openTableMember = async (intake: Intake, member: Member): Promise<Source> =>
  openTable(intake, await unwrapMember(intake.db, member));

/** One table, or several named for their splits, such as train.csv and test.csv. */
export async function openTableFolder(intake: Intake, members: Member[]): Promise<Source> {
  if (members.length === 1) return openTableMember(intake, members[0]!);
  const named = members.filter(({ name }) => splitIn(name));
  if (!named.some(({ name }) => splitIn(name) === 'train')) {
    const names = quoteAll(members.map(({ name }) => name));
    throw badInput(
      `There are several tables: ${names}. Add one by itself, or name them train, validation and test.`,
    );
  }

  const parts: { file: string; source: Source }[] = [];
  for (const member of named)
    parts.push({ file: member.name, source: await openTableMember(intake, member) });
  const { names } = parts.find(({ file }) => splitIn(file) === 'train')!.source;
  if (indexOfName(names, SPLIT_COLUMN) !== -1) {
    throw badInput(
      `The tables are named for splits, and have a column ${quote(SPLIT_COLUMN)} too. Keep one of the two.`,
    );
  }
  const selects = parts.map(({ file, source }) => {
    const positions = names.map((name) => indexOfName(source.names, name));
    const absent = names.filter((_, i) => positions[i] === -1);
    if (absent.length > 0)
      throw badInput(
        `${quote(file)} lacks ${quoteAll(absent)}, which the training table has. Add that table by itself.`,
      );
    const cells = positions.map((from, to) => `c${from} AS c${to}`);
    const filled = `concat(${positions.map((from) => `t.c${from}`).join()}) <> ''`;
    return `SELECT ${cells.join()}, CASE WHEN ${filled} THEN ${literal(splitIn(file)!)} END AS c${names.length} FROM (${source.sql}) t`;
  });
  const skipped = members.filter((member) => !named.includes(member)).map(({ name }) => name);
  return {
    names: [...names, SPLIT_COLUMN],
    sql: selects.join(' UNION ALL '),
    typed: parts.every(({ source }) => source.typed),
    warnings: [
      ...new Set(parts.flatMap(({ source }) => source.warnings)),
      ...(skipped.length > 0 ? [`Skipped ${quoteAll(skipped)}, which no split is named in.`] : []),
    ],
  };
}
