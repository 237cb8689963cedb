import { Client } from '@credence/client';

import { findRunning, home } from './home.ts';

/** A client for the server that the environment names, or else for the one that runs in the home. */
export function connect(): Client {
  const { CREDENCE_URL: url, CREDENCE_API_KEY: apiKey } = process.env;
  if (url) {
    if (!apiKey) throw new Error('CREDENCE_URL is set, so CREDENCE_API_KEY must be set too.');
    return new Client(url, apiKey);
  }
  const running = findRunning();
  if (!running)
    throw new Error(
      `Credence is not running in ${home}. Start it with "npm start" or "credence up".`,
    );
  return new Client(running.url, apiKey || running.apiKey);
}
