import type { IncomingMessage } from 'node:http';

import { CredenceError } from '@credence/contracts';
import { loadCaller, type Caller, type Registry } from '@credence/registry';
import type { Request, RequestHandler } from 'express';

import type { Auth } from '../access/auth.ts';

const callers = new WeakMap<IncomingMessage, Caller>();

/** Lets a request through only with an API key or a session. */
export function authenticate(registry: Registry, auth: Auth): RequestHandler {
  return async (request, _response, next) => {
    const userId = await identify(request, auth);
    const caller = userId === undefined ? undefined : await loadCaller(registry, userId);
    if (!caller) {
      throw new CredenceError(
        'UNAUTHENTICATED',
        'Sign in, or send a valid API key as "Authorization: Bearer KEY".',
      );
    }
    callers.set(request, caller);
    next();
  };
}

export const callerOf = (request: IncomingMessage): Caller => callers.get(request)!;

function identify(request: Request, auth: Auth): Promise<string | undefined> {
  const [, key] = /^Bearer +(.+)/i.exec(request.get('authorization') ?? '') ?? [];
  if (key) return auth.userOfKey(key);
  // Browsers send our cookie with requests from any other port of this host.
  const origin = request.get('origin');
  if (origin !== undefined && URL.parse(origin)?.host !== request.get('host')) {
    throw new CredenceError('FORBIDDEN', 'A session cannot be used from another origin.');
  }
  return auth.userOfCookie(request.get('cookie') ?? '');
}
