import { z } from 'zod';

import generated from './catalogue.json' with { type: 'json' };
import { task } from './datasets.ts';
import { badInput, quote } from './errors.ts';
import { methodOptions, type MethodOptions } from './manifests.ts';

const option = z.looseObject({
  type: z.enum(['integer', 'number', 'boolean', 'string', 'array']),
  description: z.string(),
  default: z.json(),
});

export const methodEntry = z.object({
  name: z.string(),
  description: z.string(),
  tasks: z.array(task),
  /** A JSON Schema for each option. */
  options: z.record(z.string(), option),
  /** A description of each score. */
  scores: z.record(z.string(), z.string()),
  /** Each is `base` if the method keeps its base's. */
  errorScore: z.string(),
  oodScore: z.string(),
  /** Whether it is fitted on top of an existing version. */
  needsBase: z.boolean(),
  /** Named sets of options. */
  presets: z.record(z.string(), z.object({ tables: methodOptions, images: methodOptions })),
});
export type MethodEntry = z.infer<typeof methodEntry>;

/** Generated from the declarations in `libs/methods` by `npm run generate`. */
export const catalogue = z
  .object({ defaultMethod: z.string(), methods: z.array(methodEntry) })
  .parse(generated);

export function findMethod(name: string): MethodEntry {
  const entry = catalogue.methods.find((method) => method.name === name);
  if (entry) return entry;
  const names = catalogue.methods.map((method) => method.name).join(', ');
  throw badInput(`There is no method ${quote(name)}. The methods are: ${names}.`);
}

export function presetOptions(
  method: MethodEntry,
  preset: string,
  data: 'tables' | 'images',
): MethodOptions {
  if (Object.hasOwn(method.presets, preset)) return method.presets[preset]![data];
  const names = Object.keys(method.presets).join(', ');
  throw badInput(
    `${method.name} has no preset ${quote(preset)}.${names && ` Its presets are: ${names}.`}`,
  );
}

/** Checks a user's options and fills in the defaults. A value may be text, as `--set` gives it. */
export function resolveOptions(method: MethodEntry, given: Record<string, unknown>): MethodOptions {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(method.options, name));
  if (unknown !== undefined) {
    const names = Object.keys(method.options).join(', ');
    throw badInput(
      `${method.name} has no option ${quote(unknown)}. ${names ? `Its options are: ${names}` : 'It has none'}.`,
    );
  }
  const entries = Object.entries(method.options).map(([name, schema]) => {
    const value = given[name];
    const result = z
      .fromJSONSchema(schema)
      .safeParse(typeof value === 'string' ? fromText(value, schema.type) : value);
    if (result.success) return [name, result.data];
    const problem = result.error.issues[0]!.message;
    throw badInput(`Option ${name} cannot be ${JSON.stringify(value)}. ${problem}.`);
  });
  return methodOptions.parse(Object.fromEntries(entries));
}

function fromText(text: string, type: z.infer<typeof option>['type']): unknown {
  if (type === 'array')
    return text === '' ? [] : text.split(',').map((item) => fromText(item.trim(), 'number'));
  if (type === 'boolean' && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);
}
