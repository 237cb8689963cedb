import {
  badInput,
  checkName,
  defaultMethodFor,
  findMethod,
  manifest,
  presetOptions,
  quote,
  quoteAll,
  resolveOptions,
  type Manifest,
  type MethodEntry,
  type MethodOptions,
  type Task,
} from '@credence/contracts';

import { authorize, type Caller } from '../access/caller.ts';
import {
  asStoredTable,
  getDatasetVersion,
  storedTableById,
  type NamedDatasetVersion,
} from '../datasets/versions.ts';
import { resolveOodSets } from '../evaluations/ood.ts';
import { checkRates, type Rates } from '../evaluations/rates.ts';
import type { Run } from '../generated/client.ts';
import { submitRun, type RunData } from '../runs/submit.ts';
import { checkFittable } from './fittable.ts';
import { getRunnable, profileOf } from './versions.ts';

const MOST_LAYERS_NAMED = 200;

export interface TrainingRequest extends Rates {
  project: string;
  model: string;
  dataset: string;
  method?: string | null | undefined;
  options?: Record<string, unknown> | null | undefined;
  preset?: string | null | undefined;
  base?: string | null | undefined;
  gpu?: boolean | undefined;
  seed: number;
  ood: string[];
}

export interface TrainingPlan {
  run: RunData;
  task: Task;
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
  const dataset = await getDatasetVersion(caller, request.project, request.dataset);
  const table = asStoredTable(dataset);
  const task = checkFittable(table, dataset);
  const form = { task, base: Boolean(request.base) };
  const method = findMethod(request.method ?? defaultMethodFor(task, form.base), form);
  const base = request.base
    ? await resolveBase(caller, request.project, request.base, dataset)
    : null;
  const preset = request.preset
    ? presetOptions(method, request.preset, table.profile.images ? 'images' : 'tables')
    : {};
  const optionsWith: TrainingPlan['optionsWith'] = (changes) => {
    const options = resolveOptions(method, { ...preset, ...request.options, ...changes });
    if (base) checkLayer(options, base.reference, base.manifest);
    return options;
  };
  const options = optionsWith({});
  const familiar = base ? profileOf(base.manifest, table) : table.profile;

  return {
    task,
    method,
    optionsWith,
    run: {
      projectId,
      kind: 'TRAIN',
      target,
      method: method.name,
      options,
      seed: request.seed,
      needsGpu: request.gpu,
      split: 'test',
      operatingPoint: checkRates(request),
      datasetVersionId: dataset.id,
      baseId: base?.id ?? null,
      oodSets: { connect: await resolveOodSets(caller, request, familiar, [dataset.id]) },
    },
  };
}

async function resolveBase(
  caller: Caller,
  project: string,
  reference: string,
  { id }: NamedDatasetVersion,
): Promise<{ id: string; reference: string; manifest: Manifest }> {
  const base = await getRunnable(caller, project, reference);
  if (base.datasetVersionId === id)
    return { id: base.id, reference, manifest: manifest.parse(base.manifest) };
  // Other data's calibration rows could be rows that the base was trained on.
  const own = await storedTableById(caller.registry.db, base.datasetVersionId);
  throw badInput(
    `${reference} was trained on ${own.reference}. Build on it with that dataset version too.`,
  );
}

/** Older versions list no cuts, which leaves it to the job. */
function checkLayer({ layer }: MethodOptions, reference: string, { cuts }: Manifest): void {
  const names = cuts.map(({ name }) => name);
  if (typeof layer !== 'string' || names.length === 0 || ['auto', 'all', ...names].includes(layer))
    return;
  throw badInput(
    `${reference} cannot be cut at ${quote(layer)}. Give auto, all, or one of ${quoteAll(names, MOST_LAYERS_NAMED)}.`,
  );
}
