import type { IncomingMessage } from 'node:http';

import { CredenceError, forbidden } from '@credence/contracts';
import { callerOfKey, loadCaller, type Caller, type Registry } from '@credence/registry';
import type { Request, RequestHandler } from 'express';

import type { Auth } from '../access/auth.ts';

const callers = new WeakMap<IncomingMessage, Caller>();

/** Lets a request through only with an API key or a session. */
export function authenticate(registry: Registry, auth: Auth): RequestHandler {
  return async (request, _response, next) => {
    const caller = await identify(request, registry, auth);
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

async function identify(
  request: Request,
  registry: Registry,
  auth: Auth,
): Promise<Caller | undefined> {
  const [, key] = /^Bearer +(.+)/i.exec(request.get('authorization') ?? '') ?? [];
  if (key) return callerOfKey(registry, key);
  // Browsers send our cookie with requests from any other port of this host.
  const origin = request.get('origin');
  if (
    origin !== undefined &&
    origin !== auth.url &&
    URL.parse(origin)?.host !== request.get('host')
  ) {
    throw forbidden('A session cannot be used from another origin.');
  }
  const userId = await auth.userOfCookie(request.get('cookie') ?? '');
  return userId === undefined ? undefined : loadCaller(registry, userId);
}
