import { readFileSync } from 'node:fs';

import { opListPath } from './addon.ts';
import { OpList } from './protocol.ts';

export interface Argument {
  name: string;
  /** Each of these names the attribute that describes the argument, or is empty. */
  typeAttribute: string;
  countAttribute: string;
  typeListAttribute: string;
}

export interface Signature {
  name: string;
  inputs: Argument[];
  outputs: Argument[];
  attributes: { name: string; type: string }[];
  stateful: boolean;
}

const { ops } = OpList.decode(readFileSync(opListPath)) as unknown as { ops: Signature[] };
const signatures = new Map(ops.map((signature) => [signature.name, signature]));

export function signatureOf(op: string): Signature {
  const signature = signatures.get(op);
  if (!signature) throw new Error(`TensorFlow has no op ${op}.`);
  return signature;
}

export const isList = (argument: Argument): boolean =>
  Boolean(argument.countAttribute || argument.typeListAttribute);
