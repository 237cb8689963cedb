import { badInput, quote } from './errors.ts';

const NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/;

/** Names go into URLs, shells and references unescaped, so the alphabet is small. */
export function checkName(name: string): string {
  if (NAME.test(name)) return name;
  throw badInput(
    `${quote(name)} is not a valid name. Use 1 to 64 ASCII letters, digits, dots, dashes or underscores, starting with a letter or digit.`,
  );
}

/** In lower case, so that none can pass for a protected one. */
export function checkAlias(alias: string): string {
  if (/^[a-z][a-z0-9._-]{0,63}$/.test(alias) && alias !== 'latest') return alias;
  throw badInput(
    `${quote(alias)} is not a valid alias. Use 1 to 64 lower-case ASCII letters, digits, dots, dashes or underscores, starting with a letter, and not "latest".`,
  );
}

export interface Reference {
  name: string;
  /** Absent for the latest version, or an alias's. */
  number?: number;
  alias?: string;
}

/** Of a dataset version, which has no aliases. */
export function parseReference(text: string): Reference {
  const [name = '', ...rest] = text.split('@');
  checkName(name);
  if (rest.length === 0) return { name };
  if (/^\d{1,9}$/.test(rest.join('@'))) return { name, number: Number(rest[0]) };
  throw badInput(`${quote(text)} is not a version. Write ${name}@1, or ${name} for the latest.`);
}

export function parseModelReference(text: string): Reference {
  const [, name, alias] = /^([^@]*)@(?!latest$)([A-Za-z].*)$/.exec(text) ?? [];
  return alias ? { name: checkName(name!), alias: checkAlias(alias) } : parseReference(text);
}

export const formatReference = (name: string, number: number): string => `${name}@${number}`;
