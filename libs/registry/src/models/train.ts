import {
  badInput,
  catalogue,
  checkName,
  findMethod,
  plural,
  presetOptions,
  resolveOptions,
  SPLITS,
  type MethodEntry,
  type MethodOptions,
  type StoredTable,
} from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import {
  asStoredTable,
  getDatasetVersion,
  type NamedDatasetVersion,
} from '../datasets/versions.ts';
import { resolveOodSets } from '../evaluations/ood.ts';
import { checkRates, type Rates } from '../evaluations/rates.ts';
import type { Run } from '../generated/client.ts';
import { submitRun, type RunData } from '../runs/submit.ts';
import { getModelVersion } from './versions.ts';

export interface TrainingRequest extends Rates {
  project: string;
  model: string;
  dataset: string;
  method?: string | null | undefined;
  options?: Record<string, unknown> | null | undefined;
  preset?: string | null | undefined;
  base?: string | null | undefined;
  seed: number;
  ood: string[];
}

export interface TrainingPlan {
  run: RunData;
  method: MethodEntry;
  /** The run's options with some changed, all checked. */
  optionsWith: (changes: Record<string, unknown>) => MethodOptions;
}

/** Queues the training of a new version. */
export const trainModel = async (caller: Caller, request: TrainingRequest): Promise<Run> =>
  submitRun(caller, (await planTraining(caller, request)).run);

/** Whatever can be refused is refused here, before a run exists. */
export async function planTraining(
  caller: Caller,
  request: TrainingRequest,
): Promise<TrainingPlan> {
  const projectId = authorize(caller, request.project, 'write');
  const target = checkName(request.model);
  const method = findMethod(request.method ?? catalogue.defaultMethod);
  const dataset = await getDatasetVersion(caller, request.project, request.dataset);
  const table = asStoredTable(dataset);
  const preset = request.preset
    ? presetOptions(method, request.preset, table.profile.images ? 'images' : 'tables')
    : {};
  const optionsWith: TrainingPlan['optionsWith'] = (changes) =>
    resolveOptions(method, { ...preset, ...request.options, ...changes });
  const options = optionsWith({});
  checkTrainable(table, method);

  return {
    method,
    optionsWith,
    run: {
      projectId,
      kind: 'TRAIN',
      target,
      method: method.name,
      options,
      seed: request.seed,
      split: 'test',
      operatingPoint: checkRates(request),
      datasetVersionId: dataset.id,
      baseId: await resolveBase(caller, request, method, dataset),
      oodSets: { connect: await resolveOodSets(caller, request, table.profile, [dataset.id]) },
    },
  };
}

async function resolveBase(
  caller: Caller,
  { project, base }: TrainingRequest,
  method: MethodEntry,
  dataset: NamedDatasetVersion,
): Promise<string | null> {
  if (!method.needsBase) {
    if (!base) return null;
    const takers = catalogue.methods.filter(({ needsBase }) => needsBase).map(({ name }) => name);
    throw badInput(
      `${method.name} trains a new network, so it takes no base. These methods do: ${takers.join(', ')}.`,
    );
  }
  if (!base) throw badInput(`${method.name} is fitted on top of a version. Name one with --base.`);
  const { id, datasetVersionId } = await getModelVersion(caller, project, base);
  if (datasetVersionId === dataset.id) return id;
  // Other data's calibration rows could be rows that the base was trained on.
  const own = await caller.registry.db.datasetVersion.findUniqueOrThrow({
    where: { id: datasetVersionId },
    include: { dataset: true },
  });
  throw badInput(
    `${base} was trained on ${asStoredTable(own).reference}. Fit ${method.name} on that dataset version too.`,
  );
}

function checkTrainable({ reference, profile }: StoredTable, method: MethodEntry): void {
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
