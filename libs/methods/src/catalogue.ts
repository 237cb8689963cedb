import { methodEntry, type MethodEntry } from '@credence/contracts';
import { z } from 'zod';

import type { Method } from './method.ts';
import { bnn } from './methods/bnn.ts';
import { deepEnsemble } from './methods/deep-ensemble.ts';
import { energy } from './methods/energy.ts';
import { evidential } from './methods/evidential.ts';
import { knn } from './methods/knn.ts';
import { mcDropout } from './methods/mc-dropout.ts';
import { posteriorNetwork } from './methods/posterior-network.ts';
import { reconstructionNet } from './methods/reconstruction-net.ts';
import { relativeMahalanobis } from './methods/relative-mahalanobis.ts';
import { softmax } from './methods/softmax.ts';
import { temperatureScaling } from './methods/temperature-scaling.ts';
import { vim } from './methods/vim.ts';

/** The first is the default. After changing a declaration, run `npm run generate`. */
export const METHODS: Method[] = [
  reconstructionNet,
  softmax,
  mcDropout,
  deepEnsemble,
  bnn,
  evidential,
  posteriorNetwork,
  temperatureScaling,
  energy,
  knn,
  relativeMahalanobis,
  vim,
];

export function methodNamed(name: string): Method {
  const method = METHODS.find((each) => each.name === name);
  if (!method) throw new Error(`This worker has no method ${name}.`);
  return method;
}

/** The declarations as plain data, for the processes that never load TensorFlow. */
export const describeMethods = (): { defaultMethod: string; methods: MethodEntry[] } => ({
  defaultMethod: METHODS[0]!.name,
  methods: METHODS.map((method) =>
    methodEntry.parse({
      needsBase: false,
      presets: {},
      ...method,
      options: z.toJSONSchema(method.options).properties,
    }),
  ),
});
