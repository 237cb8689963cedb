import { CredenceError } from '@credence/contracts';

import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import { hashSecret } from './secrets.ts';

const WINDOW_MINUTES = 15;
const MOST_FAILURES = { account: 10, address: 100 };

const subjectOf = (kind: keyof typeof MOST_FAILURES, name: string): string =>
  hashSecret(`${kind} ${name.toLowerCase()}`);

export async function forgetFailures(tx: Transaction, email: string): Promise<void> {
  await tx.signInAttempts.deleteMany({ where: { subject: subjectOf('account', email) } });
}

/**
 * Tries a sign-in, unless too many have failed. Each counts before it runs, so a burst cannot slip through.
 * @param attempt Returns whether it succeeded.
 */
export async function limitAttempts(
  { db }: Registry,
  who: { account?: string | undefined; address: string },
  attempt: () => Promise<boolean>,
): Promise<void> {
  await db.signInAttempts.deleteMany({ where: { until: { lt: new Date() } } });
  const subjects: string[] = [];
  for (const kind of ['address', 'account'] as const) {
    if (who[kind] === undefined) continue;
    const subject = subjectOf(kind, who[kind]);
    const { count, until } = await db.signInAttempts.upsert({
      where: { subject },
      create: { subject, count: 1, until: new Date(Date.now() + WINDOW_MINUTES * 60_000) },
      update: { count: { increment: 1 } },
    });
    if (count > MOST_FAILURES[kind])
      throw new CredenceError(
        'RATE_LIMITED',
        `Too many sign-ins have failed for this ${kind}. Try again in ${Math.ceil((Number(until) - Date.now()) / 60_000)} minutes.`,
      );
    subjects.push(subject);
  }
  if (await attempt())
    await db.signInAttempts.updateMany({
      where: { subject: { in: subjects } },
      data: { count: { decrement: 1 } },
    });
}
