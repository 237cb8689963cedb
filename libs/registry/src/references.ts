import { notFound, parseReference, quoteAll, type CredenceError } from '@credence/contracts';

/** Says which part of a reference is wrong, and what there is instead. */
export function noSuchVersion(
  noun: 'dataset' | 'model',
  reference: string,
  existing: { name: string; lastNumber: number }[],
): CredenceError {
  const { name } = parseReference(reference);
  const named = existing.find((each) => each.name === name);
  if (named)
    return notFound(`There is no ${reference}. The latest version is ${name}@${named.lastNumber}.`);
  const names = existing.map((each) => each.name).toSorted();
  const instead =
    names.length > 0 ? `The ${noun}s are ${quoteAll(names)}.` : `The project has no ${noun}s yet.`;
  return notFound(`There is no ${noun} named ${name}. ${instead}`);
}
