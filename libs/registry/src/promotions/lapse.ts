import type { Change } from '../audit/change.ts';

/** Approvals were given for one policy and one holder. When either changes, they stop counting. */
export async function lapse(
  { tx, record }: Change,
  where: { modelId: string; alias: string },
  changed: 'holder' | 'policy',
): Promise<void> {
  const waiting = await tx.promotion.updateManyAndReturn({
    where: { ...where, status: 'PENDING' },
    data: { revision: { increment: 1 } },
  });
  for (const { reference, number, alias } of waiting)
    await record('promotion.lapse', reference, { promotion: number, alias, changed });
}
