import { featuresOf, indexOfName, type NamedProfile } from './columns.ts';
import type { Column, Profile, Task } from './datasets.ts';
import { badInput, quote, quoteAll } from './errors.ts';
import { plural } from './format.ts';
import { DEFAULT_IMPORT_OPTIONS, importOptions, type ImportOptions } from './imports.ts';

// How an import's options meet a dataset. The registry refuses with this, and the job builds on it.

const isFor =
  (wanted: Task) =>
  ({ task }: Profile): boolean =>
    task === wanted;

/** The options that only some datasets have a use for. */
const USES: [(keyof ImportOptions)[], string, (profile: Profile) => boolean][] = [
  [['channels', 'size'], 'images', ({ images }) => images !== null],
  [['size'], 'classification and regression', ({ task }) => task !== 'super-resolution'],
  [['columns'], 'tables', ({ images }) => images === null],
  [['classes'], 'classification', isFor('classification')],
  [['labelMean', 'labelStd'], 'regression', isFor('regression')],
  [['factor'], 'super-resolution', isFor('super-resolution')],
];

/** Refuses options that cannot fit this dataset, whatever the model. */
export function checkImportOptions(options: ImportOptions, table: NamedProfile): void {
  for (const [names, use, applies] of USES) {
    const set = names.find(
      (each) => String(options[each]) !== String(DEFAULT_IMPORT_OPTIONS[each]),
    );
    if (set && !applies(table.profile))
      throw badInput(`Option ${set} is for ${use}, so it has no use on ${table.reference}.`);
  }
  if (options.factor === 1) throw badInput('Option factor must be at least 2.');
  outputClasses(options, table);
  if (table.profile.images) return;
  const inputs = inputColumns(options, table).flatMap(({ values }) => values ?? ['']);
  for (const option of ['mean', 'std'] as const) spread(options, option, inputs.length, 'column');
}

/** `mean` or `std`, with a number for each of the model's channels or columns. */
export function spread(
  options: ImportOptions,
  option: 'mean' | 'std',
  count: number,
  unit: string,
): number[] {
  const values = options[option];
  if (values.length === 1 || values.length === count)
    return Array.from({ length: count }, (_, i) => values[i] ?? values[0]!);
  throw badInput(
    `Option ${option} has ${plural(values.length, 'number')}, but the model reads ${plural(count, unit)}. Give one number, or one for each.`,
  );
}

/** The class of each of a model's outputs, as the dataset spells it. The model may know more classes than the dataset has. */
export function outputClasses(
  { classes }: ImportOptions,
  { reference, profile }: NamedProfile,
): string[] {
  const names = profile.classes.map((each) => each.name);
  if (classes.length === 0) return names;
  const outputs = classes.map((each) => names[indexOfName(names, each)] ?? each);
  if (new Set(outputs).size === outputs.length && names.every((each) => outputs.includes(each)))
    return outputs;
  throw badInput(
    `Option classes must name each class of ${reference}, and none twice. It names ${quoteAll(classes)}, and the classes are ${quoteAll(names)}.`,
  );
}

export interface InputColumn {
  column: Column;
  /** The value behind each of its one-hot inputs. Absent for a number, which has one input. */
  values?: string[];
}

/** The columns that a table model reads, in the order of its inputs. */
export function inputColumns(
  { columns }: Pick<ImportOptions, 'columns'>,
  table: NamedProfile,
): InputColumn[] {
  const names = columns.length > 0 ? columns : featuresOf(table.profile).map((each) => each.name);
  const inputs: InputColumn[] = [];
  for (const input of names.map((each) => inputNamed(each, table))) {
    const last = inputs.at(-1);
    if (
      input.values &&
      last?.column === input.column &&
      last.values?.includes(input.values[0]!) === false
    )
      last.values.push(...input.values);
    else if (inputs.every(({ column }) => column !== input.column)) inputs.push(input);
    else
      throw badInput(
        `Option columns names ${quote(input.column.name)} twice. Name each input once, and a column's one-hot inputs side by side.`,
      );
  }
  return inputs;
}

function inputNamed(input: string, { reference, profile }: NamedProfile): InputColumn {
  const columns = profile.columns.filter(({ role }) => role !== 'label');
  const names = columns.map((each) => each.name);
  const whole = columns[indexOfName(names, input)];
  if (whole?.type === 'number') return { column: whole };
  if (whole) {
    const examples = whole.commonest.slice(0, 2).map(({ value }) => `${whole.name}_${value}`);
    throw badInput(
      `Column ${quote(whole.name)} of ${reference} holds text, and a model reads numbers. List the model's inputs with --set columns=..., and name one-hot ones like ${quoteAll(examples)}.`,
    );
  }
  // As pandas.get_dummies names them. The longest name that fits is the column's.
  const [found] = columns
    .filter((each) => input.startsWith(`${each.name}_`))
    .map((column) => ({ column, values: [input.slice(column.name.length + 1)] }))
    .filter(({ column, values }) => column.type === 'text' || !Number.isNaN(Number(values[0])))
    .toSorted((a, b) => b.column.name.length - a.column.name.length);
  if (found) return found;
  throw badInput(
    `Option columns names ${quote(input)}, but besides its label ${reference} has only ${quoteAll(names)}.`,
  );
}

/** A dataset's profile, in which the features are the columns that an import's options name. */
export function profileReadBy(options: Record<string, unknown>, table: NamedProfile): Profile {
  const { columns: named } = importOptions.pick({ columns: true }).parse(options);
  if (named.length === 0) return table.profile;
  const read = inputColumns({ columns: named }, table).map(({ column }) => column);
  const columns = table.profile.columns.map((column): Column =>
    column.role === 'label'
      ? column
      : { ...column, role: read.includes(column) ? 'feature' : 'ignored' },
  );
  return { ...table.profile, columns };
}
