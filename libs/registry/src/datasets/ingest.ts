import { rm } from 'node:fs/promises';
import { join } from 'node:path';

import { datasetOptions, OUTPUT_FILES, type Profile } from '@credence/contracts';

import { Prisma, type Upload } from '../generated/client.ts';
import type { Attempt } from '../runs/attempt.ts';
import { fetchTables, store, type Workshop } from '../runs/workshop.ts';
import type { Staged } from '../storage/objects.ts';
import {
  findSameVersion,
  hashesOf,
  registerDatasetVersion,
  SplitsOutdated,
  type Decoded,
} from './register.ts';

/** Turns a run's upload into a dataset version, unless the dataset already has that version. */
export async function ingest(attempt: Attempt, workshop: Workshop): Promise<void> {
  const {
    run,
    registry: { db },
  } = attempt;
  const upload = await db.upload.findUniqueOrThrow({ where: { id: run.uploadId! } });
  const dataset = { projectId: run.projectId, name: run.target };
  // Counted first: a twin that arrives after the check below then shows as outdated splits.
  const earlier = await db.datasetVersion.count({ where: { dataset } });
  const same = await findSameVersion(db, run, upload.sha256);
  if (same) return attempt.succeed(() => Promise.resolve({ datasetVersionId: same.id }));

  const decoded = await decode(attempt, workshop, upload, dataset);
  try {
    await attempt.succeed(
      async (it) => ({
        datasetVersionId: (await registerDatasetVersion(it, run, { ...decoded, earlier })).id,
      }),
      [decoded.kept, decoded.heldOut].flatMap((each) => (each ? hashesOf(each) : [])),
    );
  } catch (error) {
    if (!(error instanceof SplitsOutdated)) throw error;
    await rm(join(workshop.folder, upload.id));
    await ingest(attempt, workshop);
  }
}

/** Large files are sent while the job runs, but become objects only if it accepts the data. */
async function decode(
  attempt: Attempt,
  workshop: Workshop,
  upload: Upload,
  dataset: Prisma.DatasetWhereInput,
): Promise<{ kept: Decoded; heldOut: Decoded | null }> {
  const { inbox, objects } = attempt.registry;
  const options = datasetOptions.parse(attempt.run.options);
  // Splits made by another rule would break this one, so they are not kept.
  const sameRule = (['group', 'time'] as const).map((rule) => ({
    options: { path: [rule], equals: options[rule] ?? Prisma.JsonNull },
  }));
  const earlier = await fetchTables(attempt, workshop, { dataset, AND: sameRule });
  await inbox.fetch(upload, join(workshop.folder, upload.id));

  await using stack = new AsyncDisposableStack();
  let original: Staged | undefined;
  const stageOriginal = (): Staged => (original ??= stack.use(inbox.stage(upload)));
  const staged = new Map<string, Staged>();
  const { profile, heldOut } = await workshop.perform(
    { kind: 'ingest', file: upload.id, options, earlier },
    ({ finished }) => {
      if (!finished) return;
      // No sooner: reading the data takes every core, and splitting it only one.
      stageOriginal();
      for (const file of finished)
        staged.set(file, stack.use(objects.stageFile(join(workshop.folder, file))));
    },
  );

  // First, so that nothing is stored from an upload that no longer has its hash.
  const { sha256, bytes } = await stageOriginal().commit();
  const hashOf = async (file: string): Promise<string> =>
    (await (staged.get(file)?.commit() ?? store(attempt, workshop, file))).sha256;
  const pixels = profile.images && hashOf(OUTPUT_FILES.pixels);
  const decoded = async (of: Profile, values: string, index: string): Promise<Decoded> => {
    const [valuesSha256, indexSha256, pixelsSha256] = await Promise.all([
      hashOf(values),
      hashOf(index),
      pixels,
    ]);
    return { sha256, bytes, valuesSha256, indexSha256, pixelsSha256, profile: of };
  };
  const [kept, held] = await Promise.all([
    decoded(profile, OUTPUT_FILES.values, OUTPUT_FILES.index),
    heldOut && decoded(heldOut, OUTPUT_FILES.heldOutValues, OUTPUT_FILES.heldOutIndex),
  ]);
  return { kept, heldOut: held };
}
