import {
  formatPercent,
  formatValue,
  plural,
  type Gate,
  type GateResult,
  type PolicyRules,
} from '@credence/contracts';

import { CONFIDENCE, thresholdFor } from '../analysis/abstention.ts';
import { storedTableById } from '../datasets/versions.ts';
import { definitionOf } from '../evaluations/definitions.ts';
import { evidenceOf, findMeasured, type MeasuredEvidence } from '../evaluations/evidence.ts';
import { referenceOf, type NamedModelVersion } from '../models/versions.ts';
import type { Registry } from '../registry.ts';
import { checkAgainst, failed } from './gates.ts';

export interface Verdict {
  gates: GateResult[];
  abstentionThreshold: number | null;
}

/** Checks a version against each of a policy's rules. */
export async function applyRules(
  registry: Registry,
  rules: PolicyRules,
  version: NamedModelVersion,
  holding: NamedModelVersion | null,
): Promise<Verdict> {
  const {
    dataset,
    split,
    ood,
    operatingPoint: { targetError },
  } = rules;
  const candidate = await admissible(registry, rules, version);
  const rows =
    dataset && ` on ${split === 'all' ? 'all' : 'the test split'} of ${dataset.reference}`;
  const sets = ood.map(({ reference }) => reference);
  const rule = `It is evaluated${rows ?? ''}${sets.length > 0 ? `, with ${sets.join(', ')} as OOD` : ''}`;
  if (typeof candidate === 'string')
    return { gates: [{ rule, ...failed(candidate) }], abstentionThreshold: null };

  const absent = sets.filter((set) => !candidate.metrics.some((metric) => metric.ood === set));
  const gates: GateResult[] = [
    absent.length > 0
      ? { rule, ...failed(`It is not evaluated on ${absent.join(', ')}.${wayOut(version)}`) }
      : {
          rule,
          passed: true,
          finding: `${version.selfReported ? 'It reports' : 'It was measured on'} ${plural(candidate.evaluation.rows, 'row')}.`,
        },
  ];
  const holder = holding && (await admissible(registry, rules, holding));
  const eachSet = (gate: Gate): Gate[] =>
    gate.metric && gate.ood === null && definitionOf(gate.metric).group === 'ood'
      ? sets.map((set) => ({ ...gate, ood: set }))
      : [gate];
  for (const gate of rules.gates.flatMap(eachSet))
    gates.push(await checkAgainst({ registry, candidate, holder }, gate));

  if (targetError === null) return { gates, abstentionThreshold: null };
  const { threshold, reason } = thresholdFor(candidate, targetError, CONFIDENCE);
  gates.push({
    rule: `Abstaining can keep its error rate within ${formatPercent(targetError)}`,
    passed: threshold !== null,
    finding:
      reason ??
      `It abstains where ${candidate.manifest.errorScore} is above ${formatValue(threshold)}.`,
  });
  return { gates, abstentionThreshold: threshold };
}

const wayOut = ({ selfReported }: NamedModelVersion): string =>
  selfReported
    ? ' Report its predictions again, with those rows.'
    : ' Add --evaluate to measure what is missing.';

/** What the policy accepts as evidence of a version, or why there is none. */
async function admissible(
  { db }: Registry,
  { dataset, split, allowSelfReported, operatingPoint: { falseAlarmRate, alpha } }: PolicyRules,
  version: NamedModelVersion,
): Promise<MeasuredEvidence | string> {
  if (version.selfReported && !allowSelfReported)
    return `${referenceOf(version)} is self-reported, and the policy does not allow such evidence.`;
  const pinned = dataset && (await storedTableById(db, dataset.id));
  const evaluations = await findMeasured(db, {
    modelVersionId: version.id,
    ...(dataset && { datasetVersion: { id: dataset.id, sha256: dataset.sha256 }, split }),
    // One that took grouped rows as independent has intervals that are too narrow.
    ...(pinned?.group !== undefined && { groups: { not: null } }),
  });
  if (evaluations.length > 0) return evidenceOf(version, evaluations, { falseAlarmRate, alpha });
  return `${referenceOf(version)} has no such evaluation.${wayOut(version)}`;
}
