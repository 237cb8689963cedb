import { badInput, CredenceError, DISK_FULL, isDiskFull, messageOf } from '@credence/contracts';
import type { Registry } from '@credence/registry';
import type { GraphQLError, GraphQLFormattedError } from 'graphql';

/** An error that is fit to show. Any other is logged, and its details kept back. */
export function presentable(error: unknown, report: Registry['report']): CredenceError {
  if (error instanceof CredenceError) return error;
  if (messageOf(error).includes('invalid byte sequence'))
    return badInput('Text cannot hold a NUL character.');
  report(error);
  return new CredenceError(
    'INTERNAL',
    isDiskFull(error)
      ? DISK_FULL
      : "Something went wrong in the server. The API's log has the details.",
  );
}

export function formatError(
  error: GraphQLError,
  report: Registry['report'],
): GraphQLFormattedError {
  const { locations, path, originalError } = error;
  // With no path, the fault is in the request itself: its syntax, fields or variables.
  const { code, message } = path
    ? presentable(originalError ?? error, report)
    : badInput(error.message);
  return { message, locations, path, extensions: { code } };
}
