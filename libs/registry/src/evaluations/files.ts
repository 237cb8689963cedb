import { notFound, OUTPUT_FILES, quote } from '@credence/contracts';

import { authorizeFound, type Caller } from '../access/caller.ts';

/** Streams an evaluation's predictions or maps. */
export async function readEvaluationFile(
  caller: Caller,
  id: string,
  file: string,
): Promise<AsyncIterable<Buffer>> {
  const { db, objects } = caller.registry;
  const run = await db.run.findFirst({
    where: { evaluation: { id } },
    include: { evaluation: true },
  });
  const { sha256, mapsSha256 } = authorizeFound(
    caller,
    run,
    `evaluation ${quote(id)}`,
    'read',
  ).evaluation!;
  if (file === OUTPUT_FILES.predictions) return objects.read(sha256);
  if (file === OUTPUT_FILES.maps && mapsSha256) return objects.read(mapsSha256);
  throw notFound(`That evaluation has no file ${quote(file)}.`);
}
