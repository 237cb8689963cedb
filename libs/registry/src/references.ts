import {
  badInput,
  conflict,
  notFound,
  parseModelReference,
  quoteAll,
  type CredenceError,
  type Reference,
} from '@credence/contracts';

/** Says which part of a reference is wrong, and what there is instead. */
export function noSuchVersion(
  noun: 'dataset' | 'model',
  { name, number, alias }: Reference,
  existing: { name: string; lastNumber: number }[],
): CredenceError {
  const named = existing.find((each) => each.name === name);
  if (!named) return noSuchName(noun, name, existing);
  if (alias) return notFound(`No version of ${name} holds the alias ${alias}.`);
  if (number === undefined) return notFound(`Every version of ${name} is archived or deleted.`);
  return notFound(
    number > 0 && number <= named.lastNumber
      ? `${name}@${number} has been deleted.`
      : `There is no ${name}@${number}. The latest version is ${name}@${named.lastNumber}.`,
  );
}

export function noSuchName(
  noun: string,
  name: string,
  existing: { name: string }[],
): CredenceError {
  const names = existing.map((each) => each.name).toSorted();
  const instead =
    names.length > 0 ? `The ${noun}s are ${quoteAll(names)}.` : `The project has no ${noun}s yet.`;
  return notFound(`There is no ${noun} named ${name}. ${instead}`);
}

/** For what would remove another version if it were done twice. */
export function requireNumber(reference: string): string {
  const { name, number } = parseModelReference(reference);
  if (number !== undefined) return reference;
  throw badInput(`Name the version by its number, such as ${name}@1.`);
}

export function checkNotArchived(
  reference: string,
  version: { archivedAt: Date | null } | null,
): void {
  if (!version) throw conflict(`${reference} has been deleted.`);
  if (version.archivedAt) throw conflict(`${reference} is archived. Restore it first.`);
}
