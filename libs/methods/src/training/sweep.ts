import type { Depth } from '@credence/contracts';

import { spreadOut } from '../bases/layers.ts';
import { survey } from '../bases/survey.ts';
import { readingOf, type Bundle } from '../bundle.ts';
import { postHocMethod } from '../catalogue.ts';
import { calibrateBundle } from '../evaluation/calibrate.ts';
import { measureBundle } from '../evaluation/measure.ts';
import type { FitRequest, Workbench } from './fit.ts';
import { fitPostHoc } from './post-hoc.ts';
import { readSplit } from './samples.ts';

const DEPTHS = 5;

/** Fits a method on a base: once, or with `layer=all` at several depths, from the shallowest. */
export async function fitOnBase(workbench: Workbench, request: FitRequest): Promise<Bundle[]> {
  const { dataset, seed } = request;
  const { reference, bundle: base } = request.base!;
  const method = postHocMethod(request.method, base.manifest.task);
  const shapes = survey(base);
  const reading = { ...readingOf(base), target: base.manifest.target };
  const training = await readSplit(workbench.db, dataset, reading, 'train');
  const validation = await readSplit(workbench.db, dataset, reading, 'validation');

  const changes =
    request.options.layer === 'all'
      ? spreadOut(shapes.stages, DEPTHS).map(({ name }) => ({ layer: name }))
      : [{}];
  const plans = changes.map((change) => {
    const options = method.options.parse({ ...request.options, ...change });
    return method.settle?.(options, shapes, training.inputs.shape[0]!) ?? options;
  }) as { epochs?: number }[];

  const epochsOf = ({ epochs = 0 }): number => epochs * (method.trainings ?? 1);

  const bundles: Bundle[] = [];
  let done = 0;
  for (const [i, options] of plans.entries()) {
    const epochs = plans.slice(i).reduce((sum, plan) => sum + epochsOf(plan), done);
    const fitted = fitPostHoc(method, options, {
      executor: workbench.executor,
      reference,
      base,
      survey: shapes,
      training,
      validation,
      seed,
      onEpoch: (report) => request.onEpoch?.({ ...report, epoch: ++done }, epochs),
      checkpoints: request.checkpoints,
    });
    bundles.push(await calibrateBundle(workbench, fitted, dataset));
  }
  return bundles;
}

/** The one whose error and OOD scores rank the validation rows' errors best. The deepest, being cheapest, wins a tie. */
export async function chooseDepth(
  workbench: Workbench,
  { dataset }: FitRequest,
  bundles: Bundle[],
): Promise<Bundle> {
  if (bundles.length === 1) return bundles[0]!;
  const losses: number[] = [];
  for (const bundle of bundles) {
    const { task, errorScore, oodScore } = bundle.manifest;
    const wanted = task === 'classification' ? 'aurc' : 'ause';
    const metrics = await measureBundle(workbench, bundle, {
      dataset,
      splits: ['validation'],
      ood: [],
    });
    const lossOf = (of: string): number =>
      metrics.find(({ name, score }) => name === wanted && score === of)?.value ?? Infinity;
    losses.push(lossOf(errorScore) + lossOf(oodScore));
  }
  return bundles[losses.lastIndexOf(Math.min(...losses))]!;
}

/** The poster's figure 4: the method's own scores at each depth. Nothing is chosen by these. */
export async function measureDepths(
  workbench: Workbench,
  { dataset, ood = [] }: FitRequest,
  bundles: Bundle[],
  chosen: Bundle,
): Promise<Depth[]> {
  const { method, task, cuts } = chosen.manifest;
  const { scores } = postHocMethod(method, task);
  const depths: Depth[] = [];
  for (const bundle of bundles) {
    const { name: layer, shape } = cuts.find(({ name }) => name === bundle.manifest.options.layer)!;
    const metrics = await measureBundle(workbench, bundle, { dataset, splits: ['test'], ood });
    depths.push({
      layer,
      shape,
      chosen: bundle === chosen,
      metrics: metrics.filter(({ score }) => score !== null && score in scores),
    });
  }
  return depths;
}
