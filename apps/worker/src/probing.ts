import type { JobResult } from '@credence/contracts';
import { CASES, outcomeOf } from '@credence/methods/checks';

import { openDevice } from './device.ts';

export async function perform({ trains }: { trains: boolean }): Promise<JobResult> {
  const { executor, environment, isGpu } = await openDevice();
  const outcome = trains ? outcomeOf(executor, CASES['reconstruction-net/cnn']!) : null;
  return { kind: 'probe', environment, isGpu, outcome };
}
