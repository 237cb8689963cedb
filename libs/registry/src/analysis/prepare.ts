import { manifest } from '@credence/contracts';

import type { Registry } from '../registry.ts';
import { KEPT_TASKS, sourceOf } from './analysts.ts';

/** A larger evaluation is analysed only once somebody asks. */
const MOST_ROWS = 200_000;

/** Does a new evaluation's share of any comparison, so that the first reviewer does not wait for it. */
export async function prepareComparisons({ db, analysts }: Registry, id: string): Promise<void> {
  const evaluation = await db.evaluation.findFirst({
    where: { id, rows: { lte: MOST_ROWS } },
    select: { sha256: true, modelVersion: { select: { manifest: true } } },
  });
  if (!evaluation) return;
  const source = sourceOf(manifest.parse(evaluation.modelVersion.manifest), evaluation);
  for (const task of KEPT_TASKS) await analysts.run(task, source);
}
