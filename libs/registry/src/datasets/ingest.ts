import { join } from 'node:path';

import { datasetOptions, OUTPUT_FILES, type Profile } from '@credence/contracts';

import { Prisma } from '../generated/client.ts';
import type { Attempt } from '../runs/attempt.ts';
import { fetchTables, store, type Workshop } from '../runs/workshop.ts';
import { contentKey, uploadKey } from '../storage/objects.ts';
import {
  findSameVersion,
  registerDatasetVersion,
  SplitsOutdated,
  type Decoded,
} from './register.ts';

/** Turns a run's upload into a dataset version, unless the dataset already has that version. */
export async function ingest(attempt: Attempt, workshop: Workshop): Promise<void> {
  const {
    run,
    registry: { db, objects },
  } = attempt;
  const { id, sha256, bytes } = await db.upload.findUniqueOrThrow({ where: { id: run.uploadId! } });
  const dataset = { projectId: run.projectId, name: run.target };
  // Counted first: a twin that arrives after the check below then shows as outdated splits.
  const earlier = await db.datasetVersion.count({ where: { dataset } });
  const same = await findSameVersion(db, run, sha256);
  if (same) return attempt.succeed(() => Promise.resolve({ datasetVersionId: same.id }));

  await objects.fetchFile(sha256, join(workshop.folder, sha256), uploadKey(id));
  const options = datasetOptions.parse(run.options);
  // Splits made by another rule would break this one, so they are not kept.
  const sameRule = (['group', 'time'] as const).map((rule) => ({
    options: { path: [rule], equals: options[rule] ?? Prisma.JsonNull },
  }));
  const tables = await fetchTables(attempt, workshop, { dataset, AND: sameRule });
  const { profile, heldOut } = await workshop.perform({
    kind: 'ingest',
    file: sha256,
    options,
    earlier: tables,
  });

  const hashOf = async (file: string): Promise<string> =>
    (await store(attempt, workshop, file)).sha256;
  const pixels = profile.images && hashOf(OUTPUT_FILES.pixels);
  const decoded = async (of: Profile, values: string, index: string): Promise<Decoded> => {
    const [valuesSha256, indexSha256] = await Promise.all([hashOf(values), hashOf(index)]);
    return { sha256, bytes, valuesSha256, indexSha256, pixelsSha256: await pixels, profile: of };
  };
  const [kept, held] = await Promise.all([
    decoded(profile, OUTPUT_FILES.values, OUTPUT_FILES.index),
    heldOut && decoded(heldOut, OUTPUT_FILES.heldOutValues, OUTPUT_FILES.heldOutIndex),
    objects.copy(uploadKey(id), contentKey(sha256)),
    pixels,
  ]);
  try {
    await attempt.succeed(async (tx) => ({
      datasetVersionId: (await registerDatasetVersion(tx, run, { kept, heldOut: held, earlier }))
        .id,
    }));
  } catch (error) {
    if (!(error instanceof SplitsOutdated)) throw error;
    await ingest(attempt, workshop);
  }
}
