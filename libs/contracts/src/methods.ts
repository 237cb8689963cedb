import { z } from 'zod';

import generated from './catalogue.json' with { type: 'json' };
import { task, type Task } from './datasets.ts';
import { badInput, quote } from './errors.ts';
import { methodOptions, type MethodOptions } from './manifests.ts';

const option = z.looseObject({
  type: z.enum(['integer', 'number', 'boolean', 'string', 'array']),
  description: z.string(),
  default: z.json(),
  items: z.looseObject({ type: z.string() }).optional(),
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
  /** Whether the seed changes its result. */
  seeded: z.boolean(),
  /** Named sets of options. */
  presets: z.record(z.string(), z.object({ tables: methodOptions, images: methodOptions })),
});
export type MethodEntry = z.infer<typeof methodEntry>;

/** Generated from the declarations in `libs/methods` by `npm run generate`. */
export const catalogue = z.object({ methods: z.array(methodEntry) }).parse(generated);

const namesOf = (methods: MethodEntry[]): string =>
  [...new Set(methods.map(({ name }) => name))].join(', ');

const formsFor = (wanted: Task, base: boolean): MethodEntry[] =>
  catalogue.methods.filter(({ tasks, needsBase }) => tasks.includes(wanted) && needsBase === base);

/** No method trains a super-resolution network, so there it is the first that takes a base. */
export const defaultMethodFor = (wanted: Task, base = false): string =>
  [...formsFor(wanted, base), ...formsFor(wanted, true)][0]!.name;

/** The form of a method that does this task, with or without a base. */
export function findMethod(
  name: string,
  { task: wanted, base }: { task: Task; base: boolean },
): MethodEntry {
  const named = (method: MethodEntry): boolean => method.name === name;
  const entry = formsFor(wanted, base).find(named);
  if (entry) return entry;
  const forms = catalogue.methods.filter(named);
  if (forms.length === 0)
    throw badInput(
      `There is no method ${quote(name)}. The methods are: ${namesOf(catalogue.methods)}.`,
    );
  const [trained, postHoc] = [false, true].map((each) => namesOf(formsFor(wanted, each)));
  if (formsFor(wanted, !base).some(named)) {
    throw badInput(
      base
        ? `${name} trains a new network, so it takes no base. These methods do: ${postHoc}.`
        : `${name} is fitted on top of a version. Name one with --base. "credence model import" makes one from a file.`,
    );
  }
  const does = [...new Set(forms.flatMap(({ tasks }) => tasks))].join(' and ');
  const classes =
    wanted === 'regression'
      ? ' If its labels are classes, add it again with --task classification.'
      : '';
  throw badInput(
    `The dataset is for ${wanted}, and ${name} does only ${does}. Use ${trained && `${trained}, or `}with --base: ${postHoc}.${classes}`,
  );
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
      .fromJSONSchema(schema as z.core.JSONSchema.JSONSchema)
      .safeParse(
        typeof value === 'string' ? fromText(value, schema.type, schema.items?.type) : value,
      );
    if (result.success) return [name, result.data];
    const problem = result.error.issues[0]!.message;
    throw badInput(`Option ${name} cannot be ${JSON.stringify(value)}. ${problem}.`);
  });
  return methodOptions.parse(Object.fromEntries(entries));
}

function fromText(text: string, type?: string, itemType?: string): unknown {
  if (type === 'string') return text;
  if (type === 'array')
    return text === '' ? [] : text.split(',').map((item) => fromText(item.trim(), itemType));
  if (type === 'boolean' && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);
}
