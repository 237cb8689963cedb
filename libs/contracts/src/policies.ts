import { z } from 'zod';

import { evaluatedSplit, operatingPoint } from './evaluations.ts';

export const gateKind = z.enum(['BOUND', 'NON_INFERIOR', 'WORST_GROUP', 'NO_OVERLAP']);
export type GateKind = z.infer<typeof gateKind>;

const optional = <T extends z.ZodType>(type: T): z.ZodDefault<z.ZodNullable<T>> =>
  type.nullable().default(null);

/** A metric is read by each version's own error score or OOD score. */
export const gate = z.object({
  kind: gateKind,
  metric: optional(z.string()),
  /** For an OOD metric: one of the policy's OOD sets, or a built-in shift. Null means each of the former. */
  ood: optional(z.string()),
  atLeast: optional(z.number()),
  atMost: optional(z.number()),
  margin: optional(z.number()),
  /** The column whose values are the groups. Null means the dataset's own groups. */
  by: optional(z.string()),
});
export type Gate = z.infer<typeof gate>;

const pinned = z.object({ id: z.string(), reference: z.string(), sha256: z.string() });
export type Pinned = z.infer<typeof pinned>;

/** The rates from which a promoted version's thresholds follow. */
const pinnedPoint = operatingPoint.extend({ targetError: optional(z.number()) });

export const policyRules = z.object({
  dataset: pinned.nullable(),
  split: evaluatedSplit,
  ood: z.array(pinned),
  gates: z.array(gate),
  approvals: z.int(),
  allowSelfReported: z.boolean(),
  operatingPoint: pinnedPoint,
});
export type PolicyRules = z.infer<typeof policyRules>;

export const gateResult = z.object({
  /** What was required, in words. */
  rule: z.string(),
  passed: z.boolean(),
  /** What was found. */
  finding: z.string(),
});
export type GateResult = z.infer<typeof gateResult>;

/** In place of a model's name, for a policy on all of a project's models. */
export const EVERY_MODEL = '*';

const limits = ({ atLeast, atMost }: Gate): string =>
  [atLeast !== null && `at least ${atLeast}`, atMost !== null && `at most ${atMost}`]
    .filter(Boolean)
    .join(' and ');

export function describeGate(each: Gate): string {
  const what = each.ood ? `${each.metric} on ${each.ood}` : each.metric;
  switch (each.kind) {
    case 'BOUND':
      return `${what} is ${limits(each)}`;
    case 'NON_INFERIOR':
      return `${what} is no more than ${each.margin} worse than the holder's`;
    case 'WORST_GROUP':
      return `${what} is ${limits(each)} ${each.by ? `for every value of ${each.by}` : 'in every group'}`;
    case 'NO_OVERLAP':
      return 'It was fitted on none of the evaluated rows';
  }
}
