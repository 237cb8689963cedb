import {
  badInput,
  findColumn,
  gate as gateSchema,
  isShift,
  quote,
  type Gate,
  type GateKind,
  type Pinned,
  type StoredTable,
} from '@credence/contracts';
import type { MetricDefinition } from '@credence/metrics';

import { definitionOf } from '../evaluations/definitions.ts';

const FIELDS: Record<GateKind, (keyof Gate)[]> = {
  BOUND: ['metric', 'ood', 'atLeast', 'atMost'],
  NON_INFERIOR: ['metric', 'ood', 'margin'],
  WORST_GROUP: ['metric', 'atLeast', 'atMost', 'by'],
  NO_OVERLAP: [],
};

/** Refuses a gate that could never pass, or that would not mean what it seems to. */
export function checkGate(given: object, table: StoredTable, pinned: Pinned[]): Gate {
  const gate = gateSchema.parse(given);
  const { kind, ...fields } = gate;
  const stray = (Object.keys(fields) as (keyof Gate)[]).find(
    (field) => gate[field] !== null && !FIELDS[kind].includes(field),
  );
  if (stray) throw badInput(`A gate of the kind ${kind} takes no ${stray}.`);
  if (kind === 'NO_OVERLAP') return gate;

  const definition = definitionOf(gate.metric ?? '');
  const { task } = table.profile;
  if (task && !definition.tasks.includes(task))
    throw badInput(`${table.reference} is for ${task}, which has no ${gate.metric}.`);
  if (kind === 'NON_INFERIOR') checkMargin(gate, definition);
  else checkLimits(gate, definition);
  if (kind === 'WORST_GROUP') checkGrouping(gate, definition, table);
  return { ...gate, ood: oodOf(gate, definition, pinned) };
}

function checkMargin({ metric, margin, ood }: Gate, { better, group }: MetricDefinition): void {
  if (margin === null || margin < 0)
    throw badInput(`The gate on ${metric} needs a margin of 0 or more.`);
  if (ood !== null && isShift(ood) && metric !== 'ood_auroc')
    throw badInput("On a built-in shift, only ood_auroc can be set against the holder's.");
  if (better === 'target' || group === 'explanation')
    throw badInput(`${metric} cannot be set against the holder's. Put a bound on it.`);
}

function checkLimits({ metric, atLeast, atMost }: Gate, { better }: MetricDefinition): void {
  const needed = { higher: atLeast, lower: atMost, target: atLeast ?? atMost }[better];
  if (needed === null)
    throw badInput(
      better === 'target'
        ? `The gate on ${metric} needs a limit.`
        : `${metric} is better when ${better}, so its gate needs a limit such as ${metric}${better === 'higher' ? '>=' : '<='}0.5.`,
    );
  if (atLeast !== null && atMost !== null && atLeast > atMost)
    throw badInput(`${metric} cannot be both at least ${atLeast} and at most ${atMost}.`);
}

function checkGrouping(
  { metric, by }: Gate,
  { group }: MetricDefinition,
  table: StoredTable,
): void {
  if (group === 'ood' || group === 'explanation')
    throw badInput(`${metric} is not measured for each group.`);
  if (by !== null)
    findColumn(
      table.profile.columns.map(({ name }) => name),
      by,
      'groups',
    );
  else if (table.group === undefined)
    throw badInput(`${table.reference} has no groups. Name a column with --by.`);
}

function oodOf(
  { metric, ood }: Gate,
  { group }: MetricDefinition,
  pinned: Pinned[],
): string | null {
  if (group !== 'ood') {
    if (ood === null) return null;
    throw badInput(`${metric} is not about an OOD set.`);
  }
  if (ood === null ? pinned.length > 0 : isShift(ood)) return ood;
  const named = pinned.filter(({ reference }) =>
    [reference, reference.split('@')[0]].includes(ood!),
  );
  if (named.length === 1) return named[0]!.reference;
  throw badInput(
    `The gate on ${metric} needs ${ood === null ? 'an OOD set' : `one OOD set ${quote(ood)}`} that the policy pins. Give --ood.`,
  );
}
