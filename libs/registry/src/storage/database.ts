import { PrismaPg } from '@prisma/adapter-pg';

import { PrismaClient, type Prisma } from '../generated/client.ts';

export type Database = PrismaClient<'query'>;
export type Transaction = Prisma.TransactionClient;

export const connectDatabase = (connectionString: string): Database =>
  new PrismaClient({
    adapter: new PrismaPg({
      connectionString,
      // A new connection is a new process with empty caches, which a page after a pause would wait for.
      min: 4,
      // The adapter writes times with no offset, and reads any offset as zero.
      // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it, though its type says void.
      onConnect: (client) => client.query("SET TimeZone = 'UTC'"),
    }),
    log: [{ emit: 'event', level: 'query' }],
    // Writers to one project queue up behind its lock.
    transactionOptions: { maxWait: 30_000, timeout: 60_000 },
  });
