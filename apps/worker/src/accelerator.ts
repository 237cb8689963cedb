import { badInput, messageOf, type DeviceKind, type WorkerSettings } from '@credence/contracts';
import { hasNvidiaDriver, mayHaveGpu } from '@credence/contracts/drivers';
import { probe } from '@credence/contracts/probes';
import type { Logger } from '@credence/registry';

/** What a worker trains on, beside the CPU. */
export interface Accelerator {
  kind: DeviceKind;
  name: string;
  isGpu: boolean;
  /** Whether it was asked for by name, and so takes every training. */
  isDemanded: boolean;
}

async function open(
  kind: DeviceKind,
  { CREDENCE_DEVICE: choice, CREDENCE_SOFTWARE_DRIVER: allowsSoftware }: WorkerSettings,
): Promise<Accelerator> {
  const { environment, isGpu } = await probe(kind);
  const isDemanded = choice === kind;
  if (!isGpu && !(isDemanded && allowsSoftware))
    throw badInput(
      `There is no GPU, only ${environment.device}. --software-driver accepts that, for tests.`,
    );
  return { kind, name: environment.device, isGpu, isDemanded };
}

/** A device that was asked for and cannot be used is an error. `auto` takes the first that can, if any. */
export async function findAccelerator(
  settings: WorkerSettings,
  log: Logger,
): Promise<Accelerator | undefined> {
  const choice = settings.CREDENCE_DEVICE;
  if (choice === 'cpu') return undefined;
  if (choice !== 'auto') return open(choice, settings);
  if (!mayHaveGpu()) return undefined;
  for (const kind of hasNvidiaDriver() ? (['cuda', 'webgpu'] as const) : (['webgpu'] as const)) {
    try {
      return await open(kind, settings);
    } catch (error) {
      log.warn(`Not using ${kind}. ${messageOf(error)}`);
    }
  }
  return undefined;
}
