import { apiKey, defaultKeyHasher } from '@better-auth/api-key';
import type { ApiSettings } from '@credence/contracts';
import { ensureFirstAdmin, type Registry } from '@credence/registry';
import { prismaAdapter } from 'better-auth/adapters/prisma';
import { betterAuth } from 'better-auth/minimal';
import { magicLink } from 'better-auth/plugins/magic-link';

const LINK_SECONDS = 24 * 3600;

export interface Auth {
  handler: (request: Request) => Promise<Response>;
  userOfKey(key: string): Promise<string | undefined>;
  userOfCookie(cookie: string): Promise<string | undefined>;
  /** A link that signs this user in once, then opens `path`. */
  signInLink(email: string, path: string): Promise<string>;
}

export async function createAuth(registry: Registry, settings: ApiSettings): Promise<Auth> {
  await ensureFirstAdmin(registry, await defaultKeyHasher(settings.CREDENCE_ADMIN_KEY));
  const port = settings.CREDENCE_PORT;
  const { api, handler } = betterAuth({
    baseURL: `http://127.0.0.1:${port}`,
    basePath: '/auth',
    secret: settings.CREDENCE_AUTH_SECRET,
    database: prismaAdapter(registry.db, { provider: 'postgresql' }),
    // Cookies ignore ports, so two homes on one machine need different names for theirs.
    advanced: { cookiePrefix: `credence-${port}`, useSecureCookies: false },
    telemetry: { enabled: false },
    plugins: [
      apiKey({ rateLimit: { enabled: false } }),
      magicLink({
        disableSignUp: true,
        storeToken: 'hashed',
        expiresIn: LINK_SECONDS,
        // The link goes back to whoever asked for it, not out by mail.
        sendMagicLink: ({ url, metadata }) => void (metadata as { urls: string[] }).urls.push(url),
      }),
    ],
  });

  return {
    handler,
    userOfKey: async (key) => (await api.verifyApiKey({ body: { key } })).key?.referenceId,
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
