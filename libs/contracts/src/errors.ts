import { z } from 'zod';

export const errorCode = z.enum([
  'UNAUTHENTICATED',
  'FORBIDDEN',
  'NOT_FOUND',
  'BAD_INPUT',
  'CONFLICT',
  'RATE_LIMITED',
  'DIVERGED',
  'CORRUPT_OBJECT',
  'WORKER_LOST',
  'INTERNAL',
]);
export type ErrorCode = z.infer<typeof errorCode>;

/** A failure whose message is written for users, and which trying again would not cure. */
export class CredenceError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** An error on its way to another process. */
export type Refusal = Pick<CredenceError, 'code' | 'message'>;

export const badInput = (message: string): CredenceError => new CredenceError('BAD_INPUT', message);

export const notFound = (message: string): CredenceError => new CredenceError('NOT_FOUND', message);

export const conflict = (message: string): CredenceError => new CredenceError('CONFLICT', message);

export const forbidden = (message: string): CredenceError =>
  new CredenceError('FORBIDDEN', message);

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** An error that is not meant for users is also logged in full. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof CredenceError) return { code: error.code, message: error.message };
  console.error(error);
  return { code: 'INTERNAL', message: messageOf(error) };
}

/** The same error, back from the other process. */
export const errorOf = ({ code, message }: Refusal): Error =>
  code === 'INTERNAL' ? new Error(message) : new CredenceError(code, message);

/** Users' text for a message: quoted, on one line, and short. */
export const quote = (text: string): string =>
  JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);

export function quoteAll(texts: readonly string[], most = 20): string {
  const shown = texts.slice(0, most).map(quote).join(', ');
  return texts.length > most ? `${shown} and ${texts.length - most} more` : shown;
}

/** In the words of the system and PostgreSQL, and of MinIO. */
export const isDiskFull = (error: unknown): boolean =>
  /no space left on device|minimum free drive threshold/i.test(messageOf(error));

export const DISK_FULL = "The server's disk is full. Nothing is lost: make room, and try again.";
