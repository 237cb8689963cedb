import type { ApiSettings } from '@credence/contracts';
import {
  claimInvitations,
  ensureFirstAdmin,
  invitationsOf,
  type Registry,
} from '@credence/registry';
import { prismaAdapter } from 'better-auth/adapters/prisma';
import { APIError } from 'better-auth/api';
import { betterAuth } from 'better-auth/minimal';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import { magicLink } from 'better-auth/plugins/magic-link';

const LINK_SECONDS = 24 * 3600;
const SESSION_SECONDS = 7 * 24 * 3600;
export const OIDC = 'oidc';

export interface Auth {
  /** Where browsers reach the server. */
  url: string;
  hasOidc: boolean;
  /** The page that takes an invitation's token, or a reset's. */
  joinLink(token: string, isReset?: boolean): string;
  handler: (request: Request) => Promise<Response>;
  userOfCookie(cookie: string): Promise<string | undefined>;
  /** A link that signs this user in once, then opens `path`. */
  signInLink(email: string, path: string): Promise<string>;
}

export async function createAuth(registry: Registry, settings: ApiSettings): Promise<Auth> {
  await ensureFirstAdmin(registry, settings.CREDENCE_ADMIN_KEY);
  const { CREDENCE_PORT: port, CREDENCE_OIDC_ISSUER: issuer } = settings;
  const url = new URL(settings.CREDENCE_PUBLIC_URL ?? `http://127.0.0.1:${port}`).origin;
  const provider = issuer && {
    providerId: OIDC,
    discoveryUrl: `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`,
    clientId: settings.CREDENCE_OIDC_CLIENT_ID!,
    clientSecret: settings.CREDENCE_OIDC_CLIENT_SECRET,
    scopes: ['openid', 'email', 'profile'],
    requireIdTokenVerification: true,
  };
  const { api, handler } = betterAuth({
    baseURL: url,
    basePath: '/auth',
    secret: settings.CREDENCE_AUTH_SECRET,
    database: prismaAdapter(registry.db, { provider: 'postgresql' }),
    trustedOrigins: [url.replace('//127.0.0.1', '//localhost')],
    advanced: {
      // Cookies ignore ports, so two homes on one machine need different names for theirs.
      cookiePrefix: `credence-${port}`,
      useSecureCookies: url.startsWith('https:'),
      // By default, NODE_ENV=test turns the check off.
      disableOriginCheck: false,
    },
    // Its cookie is never renewed, so renewing a session would serve only a copied one.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    telemetry: { enabled: false },
    // The registry counts attempts, in the database that replicas share.
    rateLimit: { enabled: false },
    onAPIError: { errorURL: '/' },
    emailAndPassword: { enabled: true, disableSignUp: true },
    // Nobody has proved the address of an account that was made with a token.
    account: { accountLinking: { enabled: false }, encryptOAuthTokens: true },
    databaseHooks: {
      user: {
        create: {
          async before({ email, emailVerified }) {
            if (!emailVerified)
              throw new APIError('FORBIDDEN', {
                code: 'email_not_verified',
                message: 'The address is not verified.',
              });
            if ((await invitationsOf(registry, email)).length === 0)
              throw new APIError('FORBIDDEN', {
                code: 'not_invited',
                message: 'The address has no invitation.',
              });
          },
        },
      },
      session: {
        create: {
          async after({ userId }) {
            if (await registry.db.account.findFirst({ where: { userId, providerId: OIDC } }))
              await claimInvitations(registry, userId);
          },
        },
      },
    },
    plugins: [
      genericOAuth({ config: provider ? [provider] : [] }),
      magicLink({
        disableSignUp: true,
        storeToken: 'hashed',
        expiresIn: LINK_SECONDS,
        // The link goes back to whoever asked for it, not out by mail.
        sendMagicLink: ({ url: link, metadata }) =>
          void (metadata as { urls: string[] }).urls.push(link),
      }),
    ],
  });

  return {
    url,
    hasOidc: Boolean(issuer),
    handler,
    // A fragment stays out of servers' logs.
    joinLink: (token, isReset) => `${url}/join/${isReset ? '?reset' : ''}#${token}`,
    userOfCookie: async (cookie) =>
      (await api.getSession({ headers: new Headers({ cookie }) }))?.user.id,
    async signInLink(email, path) {
      const urls: string[] = [];
      await api.signInMagicLink({
        body: { email, callbackURL: path, metadata: { urls } },
        headers: new Headers(),
      });
      return urls[0]!;
    },
  };
}
