import { Client } from '@credence/client';

import { findRunning, home } from './home.ts';

/** A client for the server that the environment names, or else for the one that runs in the home. */
export function connect({ keyless = false } = {}): Client {
  const { CREDENCE_URL: url, CREDENCE_API_KEY: apiKey } = process.env;
  if (url) {
    if (!/^https?:\/\//i.test(url))
      throw new Error('CREDENCE_URL must start with https:// or http://.');
    if (!apiKey && !keyless)
      throw new Error(
        'CREDENCE_URL is set, so CREDENCE_API_KEY must be set too. For the Credence that runs on this machine, unset both.',
      );
    return new Client(url, apiKey);
  }
  const running = findRunning();
  if (!running)
    throw new Error(
      `Credence is not running in ${home}. Start it with "npm start" or "credence up".`,
    );
  // An empty key, as from a secret that was not set, must not act as the admin.
  if (apiKey === '' && !keyless)
    throw new Error('CREDENCE_API_KEY is empty. Set it to a key, or unset it.');
  return new Client(running.url, apiKey ?? running.apiKey);
}
