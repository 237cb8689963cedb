import {
  CredenceError,
  describeGate,
  formatEstimate,
  formatValue,
  plural,
  quote,
  type Estimate,
  type Gate,
  type GateResult,
} from '@credence/contracts';

import { groupResults } from '../analysis/analyses.ts';
import { differenceBetween } from '../comparisons/differences.ts';
import { definitionOf } from '../evaluations/definitions.ts';
import { cellOf, type MeasuredEvidence } from '../evaluations/evidence.ts';
import { referenceOf } from '../models/versions.ts';
import type { Registry } from '../registry.ts';

type Finding = Omit<GateResult, 'rule'>;

export interface Case {
  registry: Registry;
  candidate: MeasuredEvidence;
  /** A string says why the holder cannot be measured against. Null if there is no holder. */
  holder: MeasuredEvidence | string | null;
}

export const failed = (finding: string): Finding => ({ passed: false, finding });

/** Whatever is missing or undefined fails. */
export async function checkAgainst(facts: Case, gate: Gate): Promise<GateResult> {
  const checks = {
    BOUND: bound,
    NON_INFERIOR: nonInferior,
    WORST_GROUP: worstGroup,
    NO_OVERLAP: noOverlap,
  };
  const rule = describeGate(gate);
  try {
    return { rule, ...(await checks[gate.kind](facts, gate)) };
  } catch (error) {
    if (error instanceof CredenceError && error.code === 'BAD_INPUT')
      return { rule, ...failed(error.message) };
    throw error;
  }
}

/** How far inside its limits the whole interval lies. Below 0 if it does not. */
const slackOf = ({ low, high }: Estimate, { atLeast, atMost }: Gate): number =>
  low === null || high === null
    ? -Infinity
    : Math.min(
        atLeast === null ? Infinity : low - atLeast,
        atMost === null ? Infinity : atMost - high,
      );

function within(estimate: Estimate, gate: Gate): Finding {
  if (estimate.value === null) return failed(`It has no value. ${estimate.reason}`);
  if (estimate.low === null)
    return failed(`It is ${formatValue(estimate.value)}. ${estimate.reason}`);
  const passed = slackOf(estimate, gate) >= 0;
  return {
    passed,
    finding: `It is ${formatEstimate(estimate)}${passed ? '' : ', and the interval must lie within the limit'}.`,
  };
}

const bound = ({ candidate }: Case, gate: Gate): Finding =>
  within(cellOf(candidate, gate.metric!, gate.ood), gate);

async function nonInferior({ registry, candidate, holder }: Case, gate: Gate): Promise<Finding> {
  const own = cellOf(candidate, gate.metric!, gate.ood);
  if (own.value === null) return within(own, gate);
  if (holder === null)
    return { passed: true, finding: `It is ${formatEstimate(own)}, and there is no holder.` };
  if (typeof holder === 'string') return failed(holder);
  const theirs = cellOf(holder, gate.metric!, gate.ood);
  const difference = await differenceBetween(registry, [candidate, own], [holder, theirs]);
  if (difference.low === null) return failed(difference.reason!);
  const loss = definitionOf(gate.metric!).better === 'higher' ? -difference.low : difference.high!;
  const passed = loss <= gate.margin!;
  return {
    passed,
    finding: `It is ${formatValue(own.value)} against ${formatValue(theirs.value)} for ${referenceOf(holder.version)}, a difference of ${formatEstimate(difference)}${passed ? '' : `, so it may be worse by ${formatValue(loss)}`}.`,
  };
}

async function worstGroup({ registry, candidate }: Case, gate: Gate): Promise<Finding> {
  const overall = cellOf(candidate, gate.metric!, null);
  if (overall.value === null) return within(overall, gate);
  const groups = await groupResults(registry, candidate, { by: gate.by, metrics: [gate.metric!] });
  if (!groups[0]?.metrics[0]) return failed('The stored rows lack it. Evaluate the version again.');
  const slack = ({ metrics }: (typeof groups)[number]): number => slackOf(metrics[0]!, gate);
  const worst = groups.reduce((a, b) => (slack(b) < slack(a) ? b : a));
  const { passed, finding } = within(worst.metrics[0]!, gate);
  const name = worst.name === null ? 'the one with no value' : quote(worst.name);
  return {
    passed,
    finding: `The worst of ${plural(groups.length, 'group')} is ${name}, with ${plural(worst.rows, 'row')}. ${finding}`,
  };
}

function noOverlap({ candidate: { manifest, evaluation } }: Case): Finding {
  const { fittedRows, rows } = evaluation;
  if (manifest.conditional)
    return failed('It was trained elsewhere, so its training rows are not known.');
  return {
    passed: fittedRows === 0,
    finding: `It was fitted on ${fittedRows.toLocaleString('en-US')} of ${plural(rows, 'row')}.`,
  };
}
