import { existsSync } from 'node:fs';
import { join } from 'node:path';

import { plural, stopSignal } from '@credence/contracts';
import { Command } from 'commander';

import { checkWritable } from '../download.ts';
import { home } from '../home.ts';
import { jsonOption } from '../options.ts';
import { namesStores, openStores } from '../platform/stores.ts';
import { print } from '../terminal/output.ts';
import { statReadable } from '../upload.ts';

export const backup = new Command('backup')
  .description('save every project to one file, even while Credence is in use')
  .argument('<file>', 'the zip to write')
  .addOption(jsonOption)
  .action(async (file: string, options: { json?: true }) => {
    checkWritable(file);
    if (!namesStores() && !existsSync(join(home, 'secrets.json')))
      throw new Error(`There is nothing to save: Credence has never run in ${home}.`);
    const stopping = stopSignal();
    await using stores = await openStores(stopping);
    const { saveBackup } = await import('@credence/registry/maintenance');
    const { createdAt, objects } = await saveBackup(stores.settings, file, stopping);
    print(
      options,
      { file, createdAt, objects: objects.length },
      () => `Saved the database and ${plural(objects.length, 'object')} as ${file}.`,
    );
  });

export const restore = new Command('restore')
  .description('fill a new home, or an empty database, from a backup')
  .argument('<file>', 'from "credence backup"')
  .addOption(jsonOption)
  .action(async (file: string, options: { json?: true }) => {
    statReadable(file);
    const stopping = stopSignal();
    await using stores = await openStores(stopping);
    const { restoreBackup } = await import('@credence/registry/maintenance');
    const { createdAt, objects } = await restoreBackup(stores.settings, file, stopping);
    print(
      options,
      { file, createdAt, objects: objects.length },
      () =>
        `Restored the database and ${plural(objects.length, 'object')} as they were at ${createdAt}. Credence can now be started.`,
    );
  });
