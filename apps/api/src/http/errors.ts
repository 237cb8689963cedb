import { badInput, type ErrorCode } from '@credence/contracts';
import type { Registry } from '@credence/registry';
import type { ErrorRequestHandler } from 'express';

import { presentable } from '../graphql/errors.ts';

const STATUS: Partial<Record<ErrorCode, number>> = {
  BAD_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  RATE_LIMITED: 429,
};

/** Answers in GraphQL's shape, so that clients need one way to read errors. */
export function sendErrors({ report }: Registry): ErrorRequestHandler {
  return (error: Error & { status?: number }, _request, response, next) => {
    if (response.headersSent) return next(error);
    // Express marks the requests that it cannot parse with a status.
    const malformed = error.status !== undefined && error.status < 500;
    const { code, message } = presentable(malformed ? badInput(error.message) : error, report);
    response.status(STATUS[code] ?? 500).json({ errors: [{ message, extensions: { code } }] });
  };
}
