import { isDeepStrictEqual } from 'node:util';

import type { MethodEntry } from '@credence/contracts';

import { table } from './output.ts';

type Option = [name: string, schema: MethodEntry['options'][string]];

const optionRow = ([name, schema]: Option): string[] => [
  `  ${name}=${JSON.stringify(schema.default).replaceAll(/[[\]"]/g, '')}`,
  schema.description,
];

/** The methods and their options. Those that every trained method has are listed once. */
export function methodsText(methods: MethodEntry[]): string {
  const trained = methods.filter(({ needsBase }) => !needsBase);
  const isShared = ([name, schema]: Option): boolean =>
    trained.every(({ options }) => isDeepStrictEqual(options[name], schema));
  return table([
    ...methods.flatMap(({ name, description, options, needsBase }) => [
      [''],
      [`${name}${needsBase ? ' (with --base)' : ''}: ${description}`],
      ...Object.entries(options)
        .filter((option) => !isShared(option))
        .map(optionRow),
    ]),
    [''],
    ['Every method that takes no base also has:'],
    ...Object.entries(trained[0]!.options).filter(isShared).map(optionRow),
  ]);
}
