import { badInput } from './errors.ts';
import { LIMITS, pastLimit } from './limits.ts';

/** Trims what a user wrote for the record, and refuses what could not be stored. */
export function checkText(
  text: string,
  what: string,
  { most = LIMITS.characters, mayBeEmpty = false }: { most?: number; mayBeEmpty?: boolean } = {},
): string {
  if (text.length > most) throw pastLimit(what, most, 'characters');
  if (text.includes('\0') || !text.isWellFormed())
    throw badInput(`${what} has a character that is not text.`);
  if (!mayBeEmpty && text.trim() === '') throw badInput(`${what} cannot be empty.`);
  return text.trim();
}

export const optionalText = (text: string | null | undefined, what: string): string | null =>
  typeof text === 'string' ? checkText(text, what) : null;
