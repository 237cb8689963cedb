import { badInput, CredenceError, messageOf, quoteAll } from '@credence/contracts';

/** Gives the reason alone. `within` says where it arose. */
export function refuse(reason: string): never {
  throw new Error(reason);
}

/** A file can hold anything, so whatever goes wrong in reading a part of it is bad input. */
export function within<T>(part: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof CredenceError) throw error;
    throw badInput(`${part} cannot be imported: ${messageOf(error).replace(/\.$/, '')}.`);
  }
}

export function refuseUnsupported(what: string, names: string[], advice: string): void {
  if (names.length === 0) return;
  const listed = quoteAll([...new Set(names)].toSorted(), 200);
  throw badInput(`The model has ${what} that are not supported: ${listed}. ${advice}`);
}

export function theOnly<T>(items: T[], what: 'input' | 'output', nameOf: (item: T) => string): T {
  if (items.length === 1) return items[0]!;
  const names = items.length > 0 ? ` (${quoteAll(items.map(nameOf))})` : '';
  throw badInput(
    `The model has ${items.length} ${what}s${names}. Export a model with exactly one ${what}.`,
  );
}

/** The settings of an operator or a layer. One that nothing asks for is refused, never ignored. */
export class Attributes {
  readonly #values: Map<string, unknown>;
  readonly #asked = new Set<string>();

  constructor(entries: [string, unknown][]) {
    this.#values = new Map(entries.filter(([, value]) => value !== null));
  }

  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- the finished network is what is checked
  find<T>(name: string): T | undefined {
    this.#asked.add(name);
    return this.#values.get(name) as T | undefined;
  }

  get<T = number>(name: string, usual?: NoInfer<T>): T {
    return this.find<T>(name) ?? usual ?? refuse(`it has no ${name}`);
  }

  /** The first choice is the default. */
  oneOf<const T>(name: string, ...choices: T[]): T {
    const value = this.get<T>(name, choices[0]);
    return choices.includes(value)
      ? value
      : refuse(`${name} ${JSON.stringify(value)} is not supported`);
  }

  /** For those that cannot change a prediction. */
  ignore(pattern: RegExp): void {
    for (const name of this.#values.keys()) if (pattern.test(name)) this.#asked.add(name);
  }

  refuseTheRest(): void {
    const rest = [...this.#values.keys()].filter((name) => !this.#asked.has(name));
    if (rest.length > 0) refuse(`its attribute ${quoteAll(rest)} is not supported`);
  }
}
