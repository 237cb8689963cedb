import {
  badInput,
  LIMITS,
  notFound,
  period as periods,
  plural,
  standing,
  tally,
  trafficSummary,
  type Departure,
  type Period,
  type TrafficSummary,
} from '@credence/contracts';
import { addTallies, summaryOf } from '@credence/metrics';
import { z } from 'zod';

import type { Caller } from '../access/caller.ts';
import { getSlot, type SlotRequest } from '../aliases/aliases.ts';
import { lastMove, nameOfSlot } from '../aliases/moves.ts';
import { referenceOf } from '../models/versions.ts';
import { MINUTES_KEPT_DAYS, STORED_PERIODS } from './traffic.ts';

const DAY_MS = STORED_PERIODS.day!;
const LENGTHS = {
  ...STORED_PERIODS,
  week: 7 * DAY_MS,
  month: 31 * DAY_MS,
  year: 366 * DAY_MS,
} as Record<Period, number>;
const MOST_ALERTS = 20;

const alert = trafficSummary
  .pick({ rows: true, unfamiliar: true, expected: true, departure: true, drivers: true })
  .extend({ version: z.string() });

export interface Monitoring {
  period: Period;
  /** Of the present holder. */
  departure: Departure | null;
  series: (TrafficSummary & { start: Date; version: string })[];
  alerts: (z.infer<typeof alert> & { at: Date })[];
}

export interface MonitoringRequest extends SlotRequest {
  period?: Period | null | undefined;
  from?: Date | null | undefined;
  to?: Date | null | undefined;
}

/** What an alias has answered, period by period. Versions are kept apart, as their scores do not compare. */
export async function monitorAlias(
  caller: Caller,
  request: MonitoringRequest,
): Promise<Monitoring> {
  const { db, traffic } = caller.registry;
  const slot = await getSlot(caller, request);
  const last = await lastMove(db, slot);
  if (!last) throw notFound(`No version has held ${nameOfSlot(slot)}.`);
  await traffic.flush();
  const monitors = await db.monitor.findMany({
    where: { move: { modelId: slot.model.id, alias: slot.alias } },
    include: { move: { include: { version: { include: { model: true } } } } },
    orderBy: { move: { sequence: 'asc' } },
  });
  const { period, from, to } = spanOf(request, monitors[0]?.createdAt);

  const stored = await db.$queryRaw<{ moveId: string; start: Date; tallies: unknown[] }[]>`
    SELECT "moveId", date_trunc(${period}, start, 'UTC') AS start, jsonb_agg(tally) AS tallies FROM "Traffic"
    WHERE "moveId" = ANY(${monitors.map(({ moveId }) => moveId)}) AND period = ${period in STORED_PERIODS ? period : 'day'}
    AND start >= date_trunc(${period}, ${from.toISOString()}::timestamptz, 'UTC') AND start <= ${to.toISOString()}::timestamptz
    GROUP BY 1, 2 ORDER BY 2, 1
  `;
  const events = await db.auditEvent.findMany({
    where: {
      projectId: slot.model.projectId,
      subject: nameOfSlot(slot),
      action: { in: ['monitor.alert', 'monitor.recover'] },
      createdAt: { gte: from, lte: request.to ?? undefined },
    },
    orderBy: { sequence: 'desc' },
    take: MOST_ALERTS,
  });
  const byMove = new Map(monitors.map((each) => [each.moveId, each]));
  return {
    period,
    departure: (byMove.get(last.id)?.departure ?? null) as Departure | null,
    series: stored.map(({ moveId, start, tallies }) => {
      const { move, calibrated } = byMove.get(moveId)!;
      const sum = tally.array().parse(tallies).reduce(addTallies);
      return {
        start,
        version: referenceOf(move.version!),
        ...summaryOf(sum, standing.shape.calibrated.parse(calibrated)),
      };
    }),
    alerts: events.map(({ createdAt: at, details }) => ({ at, ...alert.parse(details) })),
  };
}

/** By default, all that there is, in the shortest periods of which that takes few. */
function spanOf(
  request: MonitoringRequest,
  first = new Date(),
): { period: Period; from: Date; to: Date } {
  const to = request.to ?? new Date();
  const earliest = Number(request.from ?? first);
  const fits = (each: Period): boolean =>
    Number(to) - earliest <= LIMITS.usualPeriods * LENGTHS[each] &&
    (each !== 'minute' || Date.now() - earliest < MINUTES_KEPT_DAYS * DAY_MS);
  const period = request.period ?? periods.options.find(fits) ?? 'year';
  const from = request.from ?? new Date(Number(to) - LIMITS.usualPeriods * LENGTHS[period]);
  if (from > to) throw badInput('The series would start after it ends.');
  if (Number(to) - Number(from) > LIMITS.periods * LENGTHS[period])
    throw badInput(`That is more than ${plural(LIMITS.periods, period)}. Choose a longer period.`);
  return { period, from, to };
}
