import type { Column, Profile } from './datasets.ts';
import { badInput, quote, quoteAll } from './errors.ts';

export const featuresOf = ({ columns }: Profile): Column[] =>
  columns.filter(({ role }) => role === 'feature');

export const labelOf = ({ columns }: Profile): Column | undefined =>
  columns.find(({ role }) => role === 'label');

const fold = (name: string): string => name.toLowerCase().replaceAll(/[\s_]+/g, ' ');

/** The position of a name, or of the only one that differs from it just in case and spacing. */
export function indexOfName(names: readonly string[], wanted: string): number {
  if (names.includes(wanted)) return names.indexOf(wanted);
  const folded = names.map(fold);
  const index = folded.indexOf(fold(wanted));
  return index === folded.lastIndexOf(fold(wanted)) ? index : -1;
}

/** A column is a name or, failing that, a position counted from 1. */
export function findColumn(names: readonly string[], column: string, purpose: string): number {
  const named = indexOfName(names, column.normalize());
  const position = named === -1 && /^\d+$/.test(column) ? Number(column) - 1 : named;
  if (position in names) return position;
  throw badInput(
    `There is no column ${quote(column)} for ${purpose}. The columns are ${quoteAll(names, 50)}.`,
  );
}

export interface NamedProfile {
  /** Such as `wine@2`. */
  reference: string;
  profile: Profile;
}

/** Refuses a dataset that a model trained on `trainedOn` could not read. An OOD set needs no more. */
export function checkReadable(table: NamedProfile, trainedOn: Profile): void {
  const [given, wanted] = [table.profile, trainedOn].map(({ images }) =>
    images ? 'images' : 'a table',
  );
  if (given !== wanted)
    throw badInput(`${table.reference} holds ${given}, but the model reads ${wanted}.`);
  matchColumns(featuresOf(trainedOn), table);
}

/** Refuses a dataset that lacks the truth to measure that model against. */
export function checkMeasurable(table: NamedProfile, trainedOn: Profile): void {
  checkReadable(table, trainedOn);
  const { reference, profile } = table;
  if (trainedOn.task === 'super-resolution') {
    if (profile.task === trainedOn.task) return;
    throw badInput(
      `${reference} was not added for super-resolution, so its large images were shrunk. Add it again with --task super-resolution, or pass it as --ood.`,
    );
  }
  if (profile.task === 'super-resolution' || !holdsLabelsFor(table, trainedOn)) {
    throw badInput(
      `${reference} is for ${profile.task}, but the model does ${trainedOn.task}. Add it again with the labels that the model predicts, or pass it as --ood.`,
    );
  }
}

/** Whole numbers may be classes in one file and measurements in another, so the tasks may differ. */
function holdsLabelsFor(table: NamedProfile, trainedOn: Profile): boolean {
  const { task, columns } = table.profile;
  const { type, min, max } = columns[matchLabel(labelOf(trainedOn)!.name, table)]!;
  if (task === null || task === trainedOn.task) return true;
  if (trainedOn.task === 'regression') return type === 'number';
  return [min, max].every((end) => trainedOn.classes.some(({ name }) => Number(name) === end));
}

/** The position among a table's names of each column that a model reads. */
export function matchNames(
  wanted: readonly { name: string }[],
  names: readonly string[],
  table: string,
): number[] {
  const positions = wanted.map(({ name }) => indexOfName(names, name));
  const absent = wanted.filter((_, i) => positions[i] === -1).map(({ name }) => name);
  if (absent.length === 0) return positions;
  throw badInput(
    `${table} lacks ${absent.length > 1 ? 'columns' : 'a column'} that the model reads: ${quoteAll(absent)}. Its columns are ${quoteAll(names) || 'none'}.`,
  );
}

/** The same in a dataset, whose columns must also have the model's types. */
export function matchColumns(
  wanted: readonly Pick<Column, 'name' | 'type'>[],
  { reference, profile }: NamedProfile,
): number[] {
  const names = profile.columns.map(({ name }) => name);
  const positions = matchNames(wanted, names, reference);
  for (const [i, { name, type }] of wanted.entries()) {
    if (type === 'number' && profile.columns[positions[i]!]!.type === 'text') {
      throw badInput(
        `Column ${quote(name)} of ${reference} holds text, but the model reads numbers there. Correct the file and add it again.`,
      );
    }
  }
  return positions;
}

/** The position of a dataset's labels: its own label column, or the one named like the model's. */
export function matchLabel(label: string, { reference, profile }: NamedProfile): number {
  const names = profile.columns.map(({ name }) => name);
  const position = indexOfName(names, labelOf(profile)?.name ?? label);
  if (position !== -1) return position;
  throw badInput(
    `${reference} has no labels to measure against. Add it again with --label, or pass it as --ood.`,
  );
}
