import type { Checkpoints, Executor } from '@credence/compute';
import type { Depth, EpochReport, Fitting, StoredTable } from '@credence/contracts';
import type { Database } from '@credence/data';

import type { Bundle } from '../bundle.ts';
import { calibrateBundle } from '../evaluation/calibrate.ts';
import { chooseDepth, fitOnBase, measureDepths } from './sweep.ts';
import { fitTrained } from './trained.ts';

export interface Workbench {
  db: Database;
  executor: Executor;
  /** Values of a training split, past which it is streamed. */
  mostHeld?: number;
}

export interface FitRequest extends Omit<Fitting, 'base'> {
  base?: { reference: string; bundle: Bundle } | null;
  /** The sets that it will be measured on. Nothing is fitted or chosen on them. */
  ood?: StoredTable[];
  onEpoch?: (report: EpochReport, epochs: number) => void;
  checkpoints?: Checkpoints;
}

const fitCandidates = async (workbench: Workbench, request: FitRequest): Promise<Bundle[]> =>
  request.base
    ? fitOnBase(workbench, request)
    : [await calibrateBundle(workbench, await fitTrained(workbench, request), request.dataset)];

/** Fits on the training split, chooses on the validation split, and calibrates. Test rows stay unread. */
export const fitBundle = async (workbench: Workbench, request: FitRequest): Promise<Bundle> =>
  chooseDepth(workbench, request, await fitCandidates(workbench, request));

/** The same bundle and, with `layer=all`, how every depth then does on the test rows. */
export async function fitAndSweep(
  workbench: Workbench,
  request: FitRequest,
): Promise<{ bundle: Bundle; depths: Depth[] }> {
  const candidates = await fitCandidates(workbench, request);
  const bundle = await chooseDepth(workbench, request, candidates);
  const swept = request.options.layer === 'all';
  return {
    bundle,
    depths: swept ? await measureDepths(workbench, request, candidates, bundle) : [],
  };
}
