import {
  badInput,
  catalogue,
  checkName,
  featuresOf,
  findMethod,
  plural,
  resolveOptions,
  SPLITS,
  type MethodEntry,
  type StoredTable,
} from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import { asStoredTable, getDatasetVersion } from '../datasets/versions.ts';
import { resolveOodSets } from '../evaluations/ood.ts';
import type { Run } from '../generated/client.ts';
import { submitRun } from '../runs/submit.ts';

export interface TrainingRequest {
  project: string;
  model: string;
  dataset: string;
  method?: string | null | undefined;
  options?: Record<string, unknown> | null | undefined;
  seed: number;
  ood: string[];
}

/** Queues the training of a new version. Whatever can be refused is refused before a run exists. */
export async function trainModel(caller: Caller, request: TrainingRequest): Promise<Run> {
  const projectId = authorize(caller, request.project, 'write');
  const target = checkName(request.model);
  const method = findMethod(request.method ?? catalogue.defaultMethod);
  const options = resolveOptions(method, request.options ?? {});
  const dataset = await getDatasetVersion(caller, request.project, request.dataset);
  const table = asStoredTable(dataset);
  checkTrainable(table, method);
  const oodSets = await resolveOodSets(caller, request, featuresOf(table.profile), [dataset.id]);

  return submitRun(caller, {
    projectId,
    kind: 'TRAIN',
    target,
    method: method.name,
    options,
    seed: request.seed,
    split: 'test',
    datasetVersionId: dataset.id,
    oodSets: { connect: oodSets },
  });
}

function checkTrainable({ reference, profile }: StoredTable, method: MethodEntry): void {
  if (profile.images)
    throw badInput(`${reference} holds images, and ${method.name} reads only tables.`);
  if (profile.task === null)
    throw badInput(`${reference} has no labels. Add it again with --label.`);
  if (!method.tasks.includes(profile.task)) {
    throw badInput(
      `${reference} is for ${profile.task}, and ${method.name} does only ${method.tasks.join(' and ')}. If its labels are classes, add it again with --task classification.`,
    );
  }
  const empty = SPLITS.find((split) => profile.splits[split] === 0);
  if (empty) {
    throw badInput(
      `${reference} is too small to train on: its ${plural(profile.rows, 'row')} leave the ${empty} split empty. Add about 10 rows of each class.`,
    );
  }
}
