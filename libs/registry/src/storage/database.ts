import { PrismaPg } from '@prisma/adapter-pg';

import { PrismaClient, type Prisma } from '../generated/client.ts';

export type Database = PrismaClient<'query'>;
export type Transaction = Prisma.TransactionClient;

export const connectDatabase = (connectionString: string): Database =>
  new PrismaClient({
    // A new connection is a new process with empty caches, which a page after a pause would wait for.
    adapter: new PrismaPg({ connectionString, min: 4 }),
    log: [{ emit: 'event', level: 'query' }],
    // Writers to one project queue up behind its lock.
    transactionOptions: { maxWait: 30_000, timeout: 60_000 },
  });
