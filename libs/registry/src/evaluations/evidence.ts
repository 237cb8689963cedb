import { isDeepStrictEqual } from 'node:util';

import {
  isShift,
  manifest,
  operatingPoint,
  type Manifest,
  type Metric,
  type OperatingPoint,
} from '@credence/contracts';

import type { Evaluation, Prisma } from '../generated/client.ts';
import type { NamedModelVersion } from '../models/versions.ts';
import type { Transaction } from '../storage/database.ts';
import { metricsOfEvaluations } from '../storage/long-lists.ts';
import { dependsOnRates, ownScore } from './definitions.ts';

/** A metric, and the evaluation that it is from. One that was not measured is from none. */
export type Cell = Metric & { evaluationId?: string };

export type Measured = Evaluation & { metrics: Cell[] };

export async function findMeasured(
  tx: Transaction,
  where: Prisma.EvaluationWhereInput,
): Promise<Measured[]> {
  const found = await tx.evaluation.findMany({
    where,
    orderBy: [{ createdAt: 'asc' }, { id: 'asc' }],
  });
  const lists = await metricsOfEvaluations(
    tx,
    found.map(({ id }) => id),
  );
  return found.map((evaluation, i) => ({
    ...evaluation,
    metrics: lists[i]!.map((metric) => Object.assign(metric, { evaluationId: evaluation.id })),
  }));
}

/** A version's evaluations on one set of rows. They differ only in their OOD sets and rates, so they are joined. */
export interface Evidence {
  manifest: Manifest;
  /** Oldest first. */
  evaluations: Evaluation[];
}

export interface MeasuredEvidence extends Evidence {
  version: NamedModelVersion;
  /** The newest at the operating point, or else the newest. */
  evaluation: Evaluation;
  operatingPoint: OperatingPoint;
  metrics: Cell[];
}

/** @param point By default, that of the newest evaluation. */
export function evidenceOf(
  version: NamedModelVersion,
  evaluations: Measured[],
  point = operatingPoint.parse(evaluations.at(-1)!.operatingPoint),
): MeasuredEvidence {
  const atPoint = evaluations.filter((each) => isDeepStrictEqual(each.operatingPoint, point));
  const evaluation = (atPoint.at(-1) ?? evaluations.at(-1))!;
  const ordered = [...evaluations.filter((each) => each !== evaluation), evaluation];
  // What the verdicts were at another rate says nothing of this one.
  const metrics = ordered.flatMap((each) =>
    each.metrics.filter(({ name }) => atPoint.includes(each) || !dependsOnRates(name)),
  );
  return {
    version,
    manifest: manifest.parse(version.manifest),
    evaluations: ordered,
    evaluation,
    operatingPoint: point,
    metrics: newest(metrics),
  };
}

export const newest = <T extends { name?: string; score: string | null; ood: string | null }>(
  items: T[],
): T[] => [
  ...new Map(items.map((item) => [`${item.name} ${item.score} ${item.ood}`, item])).values(),
];

/** A metric by the version's own score, or else why there is none. */
export function cellOf(
  { manifest: own, metrics }: MeasuredEvidence,
  name: string,
  ood: string | null,
): Cell {
  const score = ownScore(name, own);
  const found = metrics.find(
    (each) =>
      each.name === name && each.ood === ood && (each.score === null || each.score === score),
  );
  return found ?? { name, score, ood, value: null, low: null, high: null, reason: whyAbsent() };

  function whyAbsent(): string {
    if (score === null) return 'This version has no explanation.';
    if (ood !== null && !metrics.some((each) => each.ood === ood))
      return `Not evaluated on ${ood}.`;
    return dependsOnRates(name)
      ? `Not measured at these rates. Evaluate it${ood === null || isShift(ood) ? '' : ` on ${ood}`} again.`
      : 'Not measured. Evaluate the version again.';
  }
}
