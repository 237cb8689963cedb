import { PrismaPg } from '@prisma/adapter-pg';

import { PrismaClient, type Prisma } from '../generated/client.ts';

export type Database = PrismaClient<'query'>;
export type Transaction = Prisma.TransactionClient;

export const connectDatabase = (connectionString: string): Database =>
  new PrismaClient({
    adapter: new PrismaPg({ connectionString }),
    log: [{ emit: 'event', level: 'query' }],
    // Writers to one model or dataset queue up behind its row.
    transactionOptions: { maxWait: 30_000, timeout: 30_000 },
  });
