import {
  badInput,
  DEFAULT_OPERATING_POINT,
  operatingPoint,
  parseModelReference,
  policyRules,
  servedPoint,
  type ServedPoint,
} from '@credence/contracts';

import { remembered, type Caller } from '../access/caller.ts';
import { checkRates } from '../evaluations/rates.ts';
import { getRunnable, type NamedModelVersion } from '../models/versions.ts';

export interface Served {
  version: NamedModelVersion;
  point: ServedPoint;
  /** The move that gave it the alias by which it was asked for. */
  moveId: string | null;
}

export interface ServingRequest extends Partial<Record<keyof ServedPoint, number | null>> {
  project: string;
  version: string;
}

/** The version that a reference names at this moment, and the operating point at which it answers. */
export async function getServed(caller: Caller, request: ServingRequest): Promise<Served> {
  const { project, version } = request;
  const served = await remembered(caller, JSON.stringify(['served', project, version]), () =>
    findServed(caller, project, version),
  );
  const given = servedPoint.keyof().options.filter((name) => typeof request[name] === 'number');
  if (given.length === 0) return served;
  if (served.moveId !== null)
    throw badInput(
      `${version} answers at one operating point, which is monitored. For another, name the version by its number.`,
    );
  const point = {
    ...served.point,
    ...Object.fromEntries(given.map((name) => [name, request[name]])),
  };
  return { ...served, point: { ...point, ...checkRates(point) } };
}

/** A promotion pins its operating point. Otherwise it is the one that the version was made with. */
async function findServed(caller: Caller, project: string, reference: string): Promise<Served> {
  const { db } = caller.registry;
  const version = await getRunnable(caller, project, reference);
  const { alias } = parseModelReference(reference);
  const [move, run] = await Promise.all([
    alias === undefined
      ? null
      : db.aliasMove.findFirst({
          where: { versionId: version.id, alias },
          orderBy: { sequence: 'desc' },
          include: { promotion: true },
        }),
    db.run.findUniqueOrThrow({ where: { id: version.runId }, select: { operatingPoint: true } }),
  ]);
  const { promotion } = move ?? {};
  const rates = promotion ? policyRules.parse(promotion.rules).operatingPoint : run.operatingPoint;
  return {
    version,
    point: {
      ...operatingPoint.parse(rates ?? DEFAULT_OPERATING_POINT),
      abstentionThreshold: promotion?.abstentionThreshold ?? null,
    },
    moveId: move?.id ?? null,
  };
}
