import { methodEntry, type MethodEntry } from '@credence/contracts';
import { z } from 'zod';

import type { Method } from './method.ts';
import { reconstructionNet } from './methods/reconstruction-net.ts';
import { softmax } from './methods/softmax.ts';

/** The first is the default. After changing a declaration, run `npm run generate`. */
export const METHODS: Method[] = [reconstructionNet, softmax];

export function methodNamed(name: string): Method {
  const method = METHODS.find((each) => each.name === name);
  if (!method) throw new Error(`This worker has no method ${name}.`);
  return method;
}

/** The declarations as plain data, for the processes that never load TensorFlow. */
export const describeMethods = (): { defaultMethod: string; methods: MethodEntry[] } => ({
  defaultMethod: METHODS[0]!.name,
  methods: METHODS.map((method) =>
    methodEntry.parse({ ...method, options: z.toJSONSchema(method.options).properties }),
  ),
});
