import { badInput, forbidden } from '@credence/contracts';
import {
  isResetToken,
  joinWithInvitation,
  limitAttempts,
  redeemReset,
  type Registry,
} from '@credence/registry';
import { hashPassword } from 'better-auth/crypto';
import { toNodeHandler } from 'better-auth/node';
import { json, Router, type RequestHandler } from 'express';
import { z } from 'zod';

import { OIDC, type Auth } from '../access/auth.ts';

const newcomer = z.object({
  token: z.string(),
  name: z.string().optional(),
  password: z
    .string()
    .min(12, 'A password needs 12 characters.')
    .max(128, 'A password has at most 128 characters.')
    .optional(),
});

/** better-auth would read a form too, of any size, and unseen by the count of failed sign-ins. */
const onlyJson: RequestHandler = (request, _response, next) => {
  if (request.is('json') === false && request.get('content-length') !== '0')
    throw badInput('Send JSON, with "Content-Type: application/json".');
  next();
};

/** All that can be reached without signing in. The rest of better-auth's routes stay closed. */
export function signInRoutes(registry: Registry, auth: Auth): Router {
  const handle = toNodeHandler(auth.handler);
  const limited: RequestHandler = (request, response) => {
    const account = z.string().safeParse(request.body?.email).data;
    return limitAttempts(registry, { account, address: request.ip! }, async () => {
      await handle(request, response);
      return String(response.getHeader('set-cookie')).includes('session_token');
    });
  };
  return Router()
    .use('/auth', onlyJson, json({ limit: '10kb' }))
    .get('/auth/methods', async (request, response) => {
      const signedIn = (await auth.userOfCookie(request.get('cookie') ?? '')) !== undefined;
      response.set('cache-control', 'no-store').json({ oidc: auth.hasOidc, signedIn });
    })
    .post('/auth/sign-in/email', limited)
    .get(['/auth/magic-link/verify', `/auth/callback/${OIDC}`], limited)
    .post('/auth/sign-in/social', (request, response) => {
      // With an `idToken`, it would open a session for whoever had a copy of one.
      request.body = { provider: request.body?.provider, callbackURL: request.body?.callbackURL };
      return handle(request, response);
    })
    .post('/auth/sign-out', handle)
    .post('/auth/join', (request, response) =>
      limitAttempts(registry, { address: request.ip! }, async () => {
        const given = newcomer.safeParse(request.body);
        if (!given.success) throw badInput(z.prettifyError(given.error));
        const { password, ...rest } = given.data;
        const isReset = isResetToken(rest.token);
        if (auth.hasOidc && !isReset)
          throw forbidden(
            `Accounts here are made by single sign-on. Open ${auth.url}, and sign in.`,
          );
        const enter = isReset ? redeemReset : joinWithInvitation;
        const passwordHash = password && (await hashPassword(password));
        response.status(201).json(await enter(registry, { ...rest, passwordHash }));
        return true;
      }),
    );
}
