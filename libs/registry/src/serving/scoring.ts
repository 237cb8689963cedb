import {
  badInput,
  notFound,
  OUTPUT_FILES,
  quote,
  scoringOptions,
  servedPoint,
} from '@credence/contracts';
import { z } from 'zod';

import { authorize, type Caller } from '../access/caller.ts';
import { submitWithUpload } from '../datasets/uploads.ts';
import type { Run } from '../generated/client.ts';
import { referenceOf } from '../models/versions.ts';
import { GRACE_HOURS, release } from '../retention/reclaim.ts';
import type { Attempt } from '../runs/attempt.ts';
import { fetchBundle } from '../runs/inputs.ts';
import { getRun } from '../runs/runs.ts';
import { fetchUpload, store, type Workshop } from '../runs/workshop.ts';
import { getServed, type ServingRequest } from './served.ts';

export interface ScoringRequest extends ServingRequest, z.input<typeof scoringOptions> {
  uploadId: string;
}

/** Queues the scoring of an upload, by the version that the reference names now. */
export async function scoreUpload(caller: Caller, request: ScoringRequest): Promise<Run> {
  const projectId = authorize(caller, request.project, 'write');
  // An earlier mutation of the same request may have moved the alias.
  const { version, point } = await getServed({ ...caller, memory: undefined }, request);
  const parsed = scoringOptions.safeParse(request);
  if (!parsed.success) throw badInput(z.prettifyError(parsed.error));
  return submitWithUpload(caller, request.uploadId, {
    projectId,
    kind: 'SCORE',
    target: version.model.name,
    method: version.method,
    options: parsed.data,
    operatingPoint: point,
    modelVersionId: version.id,
  });
}

export async function score(attempt: Attempt, workshop: Workshop): Promise<void> {
  const { run } = attempt;
  const version = await fetchBundle(attempt, workshop, run.modelVersionId!);
  const { summary } = await workshop.perform({
    kind: 'score',
    bundle: version.sha256,
    reference: referenceOf(version),
    file: (await fetchUpload(attempt, workshop, run.uploadId!)).sha256,
    options: scoringOptions.parse(run.options),
    point: servedPoint.parse(run.operatingPoint),
  });
  const results = await store(attempt, workshop, OUTPUT_FILES.results);
  await attempt.succeed(
    async (it) => {
      await it.tx.scoring.create({ data: { runId: run.id, ...results, summary } });
      // Results are for fetching, and no part of the record, so they go when the grace period ends.
      await release(it, [results.sha256]);
      return {};
    },
    [results.sha256],
  );
}

export const resultsFileOf = ({ options }: Run): string =>
  `results.${scoringOptions.parse(options).format}`;

export async function readResults(
  caller: Caller,
  id: string,
  file: string,
): Promise<AsyncIterable<Buffer>> {
  const { db, objects } = caller.registry;
  const run = await getRun(caller, id);
  const scoring = await db.scoring.findUnique({ where: { runId: id } });
  if (!scoring || file !== resultsFileOf(run))
    throw notFound(`That run has no file ${quote(file)}.`);
  if ((await objects.sizeOf(scoring.sha256)) !== undefined) return objects.read(scoring.sha256);
  throw notFound(`Results are kept for up to ${GRACE_HOURS / 24} days. Score the file again.`);
}
