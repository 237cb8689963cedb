import { badInput, checkReadable, LIMITS, type Profile } from '@credence/contracts';

import type { Caller } from '../access/caller.ts';
import { asStoredTable, getDatasetVersion } from '../datasets/versions.ts';
import { checkNotArchived } from '../references.ts';

/**
 * Finds each OOD set, and checks that a model trained on such data can read it.
 * @param familiar The ids of the versions that the model is trained and measured on.
 */
export async function resolveOodSets(
  caller: Caller,
  { project, ood }: { project: string; ood: string[] },
  trainedOn: Profile,
  familiar: string[],
): Promise<{ id: string }[]> {
  if (ood.length > LIMITS.oodSets)
    throw badInput(`A run takes at most ${LIMITS.oodSets} OOD sets.`);
  const ids = new Set<string>();
  for (const reference of ood) {
    const version = await getDatasetVersion(caller, project, reference);
    const table = asStoredTable(version);
    checkNotArchived(table.reference, version);
    if (familiar.includes(version.id)) {
      throw badInput(
        `${table.reference} cannot be an OOD set here: it is the in-distribution data.`,
      );
    }
    checkReadable(table, trainedOn);
    ids.add(version.id);
  }
  return [...ids].map((id) => ({ id }));
}
