import { ApiError, comparePath, SignInLinkCreateDocument, type Client } from '@credence/client';
import { messageOf, stopSignal } from '@credence/contracts';
import { Command } from 'commander';

import { ensureDemo } from '../demo.ts';
import { home } from '../home.ts';
import { deviceOption, wholeNumber } from '../options.ts';
import { startPlatform, type PlatformOptions } from '../platform/platform.ts';

export const up = new Command('up')
  .description('run everything on this machine, in the foreground')
  .option('--port <n>', 'for the API and the dashboard, on 127.0.0.1', wholeNumber(1, 65_535), 4000)
  .option('--workers <n>', 'how many trainings may go at once', wholeNumber(0, 64), 1)
  .addOption(deviceOption)
  .option('--demo', 'train a few versions on handwritten digits, unless that has been done')
  .action(async (options: PlatformOptions & { demo?: true }) => {
    const stopping = stopSignal();
    // A closed terminal must not cut the shutdown short.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
    try {
      await using platform = await startPlatform(options, stopping);
      const path = options.demo ? await showDemo(platform.client, stopping) : '/';
      const wayIn = await signInText(platform.client, path);
      console.log(`\nCredence is ready, with its data in ${home}. Ctrl-C stops it.\n${wayIn}\n`);
      await platform.ended;
    } catch (error) {
      if (!stopping.aborted) throw error;
    }
    console.error('Stopped.');
  });

/** Others can still use a platform whose first admin's key has been revoked. */
async function signInText(client: Client, path: string): Promise<string> {
  try {
    const { url } = await client.mutate(SignInLinkCreateDocument, { path });
    return `This link signs you in once; "credence dashboard" prints another.\n\n  ${url}`;
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== 'UNAUTHENTICATED') throw error;
    return `The adminKey in its secrets.json has been revoked, so commands need CREDENCE_API_KEY. A new one there works from the next start.\n\n  ${client.url}`;
  }
}

/** Returns the page to open. The platform is of use even if its demo fails. */
async function showDemo(client: Client, stopping: AbortSignal): Promise<string> {
  try {
    return comparePath({ project: 'default', versions: await ensureDemo(client, stopping) });
  } catch (error) {
    stopping.throwIfAborted();
    console.error(`The demo did not finish: ${messageOf(error)}`);
    return '/';
  }
}
