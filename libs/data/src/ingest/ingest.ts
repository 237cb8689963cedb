import {
  badInput,
  indexOfName,
  quote,
  quoteAll,
  type Profile,
  type TableOptions,
} from '@credence/contracts';

import { literal, openDatabase } from '../database.ts';
import { loadCells } from './cells.ts';
import { keyRows } from './keys.ts';
import { readLabel } from './labels.ts';
import { detectLayout } from './layout.ts';
import { assignRoles } from './roles.ts';
import { splitRows } from './splits.ts';
import { surveyColumns } from './statistics.ts';
import { refuseDoubted, typeColumns } from './types.ts';

export interface Ingestion {
  source: string;
  options: TableOptions;
  /** The tables of the dataset's earlier versions. */
  earlier: string[];
  /** Where to write the table: Parquet with `key`, `split`, `shuffle`, then `c0`, `c1` and so on. */
  target: string;
}

/** Reads a user's file into a typed, keyed and split table, or says why it cannot. */
export async function ingestTable({
  source,
  options,
  earlier,
  target,
}: Ingestion): Promise<Profile> {
  const layout = await detectLayout(source, options.label);
  const { labelAt, drop, keep } = resolveColumns(layout.names, options);

  using db = await openDatabase();
  const rows = await loadCells(db, source, layout);
  const typed = await typeColumns(db, layout);
  refuseDoubted(typed, new Set([...drop, ...keep]));
  const columns = await surveyColumns(db, typed);
  const label =
    labelAt === undefined
      ? undefined
      : await readLabel(db, columns[labelAt]!, labelAt, options.task);
  const { roles, warnings } = await assignRoles(db, columns, rows, label, { drop, keep });
  await keyRows(db, columns, rows);
  const splits = await splitRows(
    db,
    label?.task === 'classification' ? labelAt : undefined,
    earlier,
  );
  await db.query(`
    COPY (
      SELECT key, split, shuffle, typed.* EXCLUDE (position)
      FROM placed JOIN typed USING (position) ORDER BY position
    ) TO ${literal(target)} (FORMAT parquet, KV_METADATA {credence_format: '1'})
  `);

  return {
    rows,
    task: label?.task ?? null,
    columns: columns.map(({ name, type, present }, i) => ({
      name,
      type: type === 'number' ? 'number' : 'text',
      role: roles[i]!,
      missing: rows - present,
    })),
    classes: label?.classes ?? [],
    splits,
    warnings: [...layout.warnings, ...warnings, ...(label?.warnings ?? [])],
  };
}

function resolveColumns(
  names: string[],
  options: TableOptions,
): { labelAt: number | undefined; drop: number[]; keep: number[] } {
  const find = (flag: string, column: string): number => {
    const named = indexOfName(names, column.normalize());
    const position = named === -1 && /^\d+$/.test(column) ? Number(column) - 1 : named;
    if (position in names) return position;
    throw badInput(
      `There is no column ${quote(column)} for ${flag}. The columns are ${quoteAll(names, 50)}.`,
    );
  };
  const labelAt = options.label === null ? undefined : find('--label', options.label);
  const drop = options.drop.map((column) => find('--drop', column));
  const keep = options.keep.map((column) => find('--keep', column));

  const contested = drop.find((position) => position === labelAt || keep.includes(position));
  if (contested !== undefined) {
    throw badInput(`Column ${quote(names[contested]!)} cannot be both dropped and used.`);
  }
  if (options.task !== null && labelAt === undefined) throw badInput('--task needs a --label.');
  return { labelAt, drop, keep };
}
