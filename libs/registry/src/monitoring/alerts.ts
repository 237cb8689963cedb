import { tally as tallySchema, type Departure, type Tally } from '@credence/contracts';
import {
  addTallies,
  departureOf,
  isUsual,
  NO_TRAFFIC,
  summaryOf,
  type Calibrated,
} from '@credence/metrics';

import { nameOfSlot } from '../aliases/moves.ts';
import { changeIn } from '../audit/change.ts';
import { referenceOf } from '../models/versions.ts';
import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';

/** Rows are tested in windows of about this many, so that a long calm cannot hide a change. */
const WINDOW_ROWS = 500;

/** The actor of an event that no one caused. No invitation can name it, as it is no address. */
const MONITOR = { name: 'monitor (built in)', email: 'monitor', isService: true };

/**
 * Adds rows to an alias's window, and raises or ends an alert. A departure is told once, and not again until
 * it has ended. The monitor's row stays locked until the transaction ends.
 */
export async function watch(
  registry: Registry,
  tx: Transaction,
  { moveId, calibrated, tally }: { moveId: string; calibrated: Calibrated; tally: Tally },
): Promise<void> {
  const monitor = await tx.monitor.upsert({
    where: { moveId },
    create: { moveId, calibrated, window: NO_TRAFFIC },
    update: { calibrated },
  });
  const before = monitor.departure as Departure | null;
  const window = addTallies(tallySchema.parse(monitor.window), tally);
  const isFull = window.rows >= WINDOW_ROWS;
  const departure =
    departureOf(window, calibrated) ?? (isFull && isUsual(window, calibrated) ? null : before);
  await tx.monitor.update({
    where: { moveId },
    data: { departure, window: isFull || departure !== before ? NO_TRAFFIC : window },
  });
  if (departure === before) return;

  const move = await tx.aliasMove.findUniqueOrThrow({
    where: { id: moveId },
    include: { model: true, version: { include: { model: true } } },
  });
  await tx.user.createMany({ data: MONITOR, skipDuplicates: true });
  const { id: userId } = await tx.user.findUniqueOrThrow({ where: { email: MONITOR.email } });
  const { record } = await changeIn(registry, tx, { projectId: move.model.projectId, userId });
  const { rows, unfamiliar, expected, drivers } = summaryOf(window, calibrated);
  await record(departure ? 'monitor.alert' : 'monitor.recover', nameOfSlot(move), {
    version: referenceOf(move.version!),
    departure,
    rows,
    unfamiliar,
    expected,
    drivers: departure === 'above' ? drivers : [],
  });
}
