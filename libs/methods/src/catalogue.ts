import { methodEntry, type MethodEntry, type Task } from '@credence/contracts';
import { z } from 'zod';

import type { PostHocMethod } from './bases/post-hoc.ts';
import type { Declaration, Root, TrainedMethod } from './method.ts';
import { bayesCap } from './methods/bayescap.ts';
import { bnn } from './methods/bnn.ts';
import { cupid } from './methods/cupid.ts';
import { deepEnsemble } from './methods/deep-ensemble.ts';
import { energy } from './methods/energy.ts';
import { evidential } from './methods/evidential.ts';
import { imported } from './methods/imported.ts';
import { knn } from './methods/knn.ts';
import { mcDropout, mcDropoutOnBase } from './methods/mc-dropout.ts';
import { inNoise, inRotate, medDropout, medNoise } from './methods/perturbations.ts';
import { posteriorNetwork } from './methods/posterior-network.ts';
import { rateIn } from './methods/rate-in.ts';
import { reconstructionNet } from './methods/reconstruction-net.ts';
import { regressor } from './methods/regressor.ts';
import { relativeMahalanobis } from './methods/relative-mahalanobis.ts';
import { igrue, rue } from './methods/rue.ts';
import { softmax } from './methods/softmax.ts';
import { temperatureScaling } from './methods/temperature-scaling.ts';
import { vim } from './methods/vim.ts';

// The first for a task is its default. After changing a declaration, run `npm run generate`.

export const TRAINED_METHODS: TrainedMethod[] = [
  reconstructionNet,
  softmax,
  regressor,
  ...mcDropout,
  ...deepEnsemble,
  bnn,
  evidential,
  posteriorNetwork,
];

export const POST_HOC_METHODS: PostHocMethod[] = [
  ...cupid,
  temperatureScaling,
  energy,
  knn,
  relativeMahalanobis,
  vim,
  ...mcDropoutOnBase,
  rateIn,
  rue,
  igrue,
  bayesCap,
  inRotate,
  inNoise,
  medDropout,
  medNoise,
];

const finder =
  <Method extends Pick<Declaration<unknown, string, string>, 'name' | 'tasks'>>(
    methods: Method[],
  ) =>
  (name: string, task: Task): Method => {
    const method = methods.find((each) => each.name === name && each.tasks.includes(task));
    if (!method) throw new Error(`This worker has no method ${name} for ${task}.`);
    return method;
  };

export const trainedMethod = finder(TRAINED_METHODS);
export const postHocMethod = finder(POST_HOC_METHODS);
export const rootMethod = finder<Root>([...TRAINED_METHODS, ...imported]);

/** The declarations as plain data, for the processes that never load TensorFlow. */
export const describeMethods = (): { methods: MethodEntry[] } => ({
  methods: [
    ...TRAINED_METHODS.map((method) => ({ ...method, needsBase: false, seeded: true })),
    ...POST_HOC_METHODS.map((method) => ({ seeded: false, ...method, needsBase: true })),
  ].map((method) =>
    methodEntry.parse({
      presets: {},
      ...method,
      options: z.toJSONSchema(method.options).properties,
    }),
  ),
});
