import type { StorageSettings } from '@credence/contracts';

import { Analysts } from './analysis/analysts.ts';
import { Traffic } from './monitoring/traffic.ts';
import { Queue } from './runs/queue.ts';
import { connectDatabase, type Database } from './storage/database.ts';
import { openInbox, type Inbox } from './storage/inbox.ts';
import { migrate } from './storage/migrate.ts';
import { ObjectStore } from './storage/objects.ts';
import { WhileUnchanged } from './storage/unchanged.ts';

/** Three folders up is the repository both from here and from an app's bundle. */
const MIGRATIONS = new URL('../../../prisma/migrations/', import.meta.url);

export interface Registry extends AsyncDisposable {
  db: Database;
  whileUnchanged: WhileUnchanged;
  objects: ObjectStore;
  inbox: Inbox;
  queue: Queue;
  analysts: Analysts;
  traffic: Traffic;
  /** Receives the errors of background work, which has no caller to throw to. */
  report: (error: unknown) => void;
}

export async function updateStores(settings: StorageSettings): Promise<void> {
  await Promise.all([
    migrate(settings.CREDENCE_DATABASE_URL, MIGRATIONS),
    new ObjectStore(settings).ensureBucket(),
  ]);
}

/** Connects to the database and the object store, and brings both up to date. */
export async function openRegistry(
  settings: StorageSettings,
  report: Registry['report'],
): Promise<Registry> {
  const url = settings.CREDENCE_DATABASE_URL;
  const objects = new ObjectStore(settings);
  await updateStores(settings);
  const inbox = await openInbox(objects, settings);
  const queue = await Queue.start(url, report);
  const db = connectDatabase(url);
  const analysts = new Analysts(db, objects, report);
  const whileUnchanged = new WhileUnchanged(url, report);
  const traffic = new Traffic(() => registry);
  const registry: Registry = {
    db,
    whileUnchanged,
    traffic,
    objects,
    inbox,
    queue,
    analysts,
    report,
    async [Symbol.asyncDispose]() {
      await traffic[Symbol.asyncDispose]();
      await whileUnchanged[Symbol.asyncDispose]();
      await queue.stop();
      await analysts[Symbol.asyncDispose]();
      await db.$disconnect();
    },
  };
  return registry;
}
