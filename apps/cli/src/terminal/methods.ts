import { DEFAULT_IMPORT_OPTIONS, importOptions, type MethodEntry } from '@credence/contracts';

import { table } from './output.ts';

/** An option that this many methods have is described once, after them all. */
const SHARED_BY = 3;

const setting = (name: string, value: unknown): string =>
  `${name}=${JSON.stringify(value).replaceAll(/[[\]"]/g, '')}`;

export const importOptionsText = (): string =>
  table([
    [''],
    ['Options for --set, with their defaults:'],
    ...Object.entries(DEFAULT_IMPORT_OPTIONS).map(([name, value]) => [
      `  ${setting(name, value)}`,
      importOptions.shape[name as keyof typeof importOptions.shape].description!,
    ]),
  ]);

/** The methods and their options. The forms of a name, for different tasks, are shown as one. */
export function methodsText(methods: MethodEntry[]): string {
  const section = (title: string, base: boolean): string[][] => [
    [''],
    [title],
    ...sectionRows([
      ...Map.groupBy(
        methods.filter(({ needsBase }) => needsBase === base),
        ({ name }) => name,
      ).values(),
    ]),
  ];
  return table([
    ...section('METHODS THAT TRAIN A NETWORK', false),
    ...section('METHODS THAT BUILD ON --base', true),
  ]);
}

interface OptionRow {
  /** Its default, or those of the forms if they differ. */
  text: string;
  description: string;
}

function optionsOf(forms: MethodEntry[]): OptionRow[] {
  const named = Map.groupBy(
    forms.flatMap(({ options }) => Object.entries(options)),
    ([name]) => name,
  );
  return Array.from(named, ([name, all]) => {
    const schemas = all.map(([, schema]) => schema);
    const texts = new Set(schemas.map((schema) => setting(name, schema.default)));
    return {
      text: [...texts].join(' or ').replaceAll(` ${name}=`, ' '),
      description: schemas[0]!.description,
    };
  });
}

const keyOf = ({ text, description }: OptionRow): string => `${text} ${description}`;
const optionRow = ({ text, description }: OptionRow): string[] => [`  ${text}`, description];

function sectionRows(methods: MethodEntry[][]): string[][] {
  const holders = Map.groupBy(
    methods.flatMap((forms) =>
      optionsOf(forms).map((option) => ({ ...option, method: forms[0]!.name })),
    ),
    keyOf,
  );
  const shared = [...holders.values()].filter(({ length }) => length >= SHARED_BY);
  const whose = (same: (typeof shared)[number]): string =>
    same.length === methods.length
      ? 'Each of these'
      : `Each of ${same.map(({ method }) => method).join(', ')}`;
  return [
    ...methods.flatMap((forms) => [
      [''],
      [`${forms[0]!.name} (${forms.flatMap(({ tasks }) => tasks).join(', ')})`],
      [`  ${forms[0]!.description}`],
      ...optionsOf(forms)
        .filter((option) => holders.get(keyOf(option))!.length < SHARED_BY)
        .map(optionRow),
    ]),
    ...[...Map.groupBy(shared, whose)].flatMap(([who, options]) => [
      [''],
      [`${who} also has:`],
      ...options.map(([option]) => optionRow(option!)),
    ]),
  ];
}
