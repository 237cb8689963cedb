import { notFound, OUTPUT_FILES, quote } from '@credence/contracts';

import { authorizeFound, type Caller } from '../access/caller.ts';

export const SOURCE_FILE = 'source';

/** Streams a version's bundle, or the file that it came with. */
export async function readVersionFile(
  caller: Caller,
  id: string,
  file: string,
): Promise<AsyncIterable<Buffer>> {
  const { db, objects } = caller.registry;
  const model = await db.model.findFirst({
    where: { versions: { some: { id } } },
    include: { versions: { where: { id } } },
  });
  const { sha256, sourceSha256, selfReported } = authorizeFound(
    caller,
    model,
    `version ${quote(id)}`,
    'read',
  ).versions[0]!;
  if (file === OUTPUT_FILES.bundle && !selfReported) return objects.read(sha256);
  if (file === SOURCE_FILE && sourceSha256) return objects.read(sourceSha256);
  throw notFound(`That version has no file ${quote(file)}.`);
}
