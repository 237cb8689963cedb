import {
  asText,
  badInput,
  checkName,
  isShift,
  LIMITS,
  matchLabel,
  pastLimit,
  plural,
  quote,
  quoteAll,
  SPLITS,
  type ReportJob,
  type Split,
  type StoredTable,
} from '@credence/contracts';
import type { Reported } from '@credence/data/reported';
import { cellsAt, readRows, type ColumnValues, type Database } from '@credence/data/tables';

/** Some rows of a reported file, and what is known to be true of them. */
export interface Chosen {
  ood: string | null;
  /** Their places in the file. */
  rows: number[];
  keys: string[];
  labels?: ColumnValues | undefined;
  groupNames?: (string | null)[] | undefined;
}

export interface Sets {
  familiar: Chosen;
  /** If the file has all of the dataset's calibration rows. */
  calibration: Chosen | undefined;
  unfamiliar: Chosen[];
}

/** The rows of each OOD set, and under null the others. An evaluation's own file also has shifts, which are left out. */
export function rowsBySet({ rows, ood }: Reported): Map<string | null, number[]> {
  const bySet = Map.groupBy(Array(rows).keys(), (row) => ood?.[row] ?? null);
  for (const name of bySet.keys()) if (name !== null && isShift(name)) bySet.delete(name);
  if (!bySet.has(null))
    throw badInput('Every row is in an OOD set. Leave "ood" empty for in-distribution rows.');
  if (bySet.size - 1 > LIMITS.oodSets) throw pastLimit('The file', LIMITS.oodSets, 'OOD sets');
  return bySet;
}

export async function chooseSets(db: Database, file: Reported, job: ReportJob): Promise<Sets> {
  const { dataset, split } = job;
  const bySet = rowsBySet(file);
  const unfamiliar: Chosen[] = [];
  for (const [name, rows] of bySet) {
    if (name === null) continue;
    const table = job.ood.find((each) => each.name === name)?.table;
    unfamiliar.push(
      table
        ? whole(await join(db, file, rows, table, SPLITS, table.reference), table, 'rows')
        : // Without its number, it cannot pass for a dataset that a policy pins.
          asGiven(file, rows, checkName(name.replace(/@\d+$/, ''))),
    );
  }
  const twice = Map.groupBy(unfamiliar, ({ ood }) => ood)
    .entries()
    .find(([, all]) => all.length > 1);
  if (twice) throw badInput(`Two names in the column "ood" both mean ${twice[0]}. Use one.`);

  const rows = bySet.get(null)!;
  if (!dataset) return { familiar: asGiven(file, rows, null), calibration: undefined, unfamiliar };
  const measured = await join(db, file, rows, dataset, split === 'all' ? SPLITS : [split], null);
  const calibration = await join(db, file, rows, dataset, ['calibration'], null);
  return {
    familiar: whole(measured, dataset, split === 'all' ? 'rows' : 'test rows'),
    calibration:
      calibration.rows.length === 0 || calibration.rows.includes(-1) ? undefined : calibration,
    unfamiliar,
  };
}

/** With no ids, a row is known by its place in its set. */
function asGiven(file: Reported, rows: number[], ood: string | null): Chosen {
  const { ids, labels, groups } = file;
  return {
    ood,
    rows,
    keys: ids ? [...rowsById(ids, rows).keys()] : rows.map((_, i) => String(i + 1)),
    labels: labels && cellsAt(labels, rows),
    groupNames: groups?.some(Boolean) ? rows.map((row) => groups[row]!) : undefined,
  };
}

function rowsById(ids: (string | null)[], rows: number[]): Map<string, number> {
  const found = new Map<string, number>();
  for (const row of rows) {
    const id = ids[row]!;
    if (id === null) throw badInput(`Row ${row + 1} has no id.`);
    if (found.has(id))
      throw badInput(`Rows ${found.get(id)! + 1} and ${row + 1} both have the id ${quote(id)}.`);
    found.set(id, row);
  }
  return found;
}

/** A row that the file lacks is at -1. Labels and groups are the dataset's. */
async function join(
  db: Database,
  { ids }: Reported,
  rows: number[],
  table: StoredTable,
  splits: readonly Split[],
  ood: string | null,
): Promise<Chosen> {
  if (!ids) throw badInput(`To be joined to ${table.reference}, rows need an "id". ${hint(table)}`);
  const byId = rowsById(ids, rows);
  const label = ood === null ? [matchLabel('label', table)] : [];
  const { keys, columns, groupNames } = await readRows(db, table, label, splits);
  const known = keys();
  return {
    ood,
    rows: known.map((key) => byId.get(key) ?? byId.get(asText(key)) ?? -1),
    keys: known,
    labels: columns[0],
    groupNames,
  };
}

/** Leaving out the hard rows would flatter any model. */
function whole(chosen: Chosen, table: StoredTable, what: string): Chosen {
  const absent = chosen.keys.filter((_, i) => chosen.rows[i] === -1);
  if (absent.length === 0) return chosen;
  throw badInput(
    `The file lacks ${plural(absent.length, 'id')} of the ${what} of ${table.reference}: ${quoteAll(absent, 3)}. ${hint(table)}`,
  );
}

const hint = ({ reference }: StoredTable): string =>
  `"credence dataset export ${reference} FILE" gives each row's id and split.`;
