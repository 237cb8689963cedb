import { LIMITS, pastLimit } from '@credence/contracts';
import { pixelsUrl } from '@credence/data/pictures';

import { tableSourceOf } from '../analysis/analysts.ts';
import type { Registry } from '../registry.ts';
import { storedTableById } from './versions.ts';

/** For a version that the caller has already been given. Null for an id that it lacks, or a row of a table. */
export async function picturesOfRows(
  { db, analysts, objects }: Registry,
  id: string,
  ids: string[],
): Promise<(string | null)[]> {
  if (ids.length > LIMITS.requestImages)
    throw pastLimit('The request', LIMITS.requestImages, 'pictures');
  const table = await storedTableById(db, id);
  if (table.pixels === null) return ids.map(() => null);
  const pictures = [];
  for (const placed of await analysts.run('placements', { ...tableSourceOf(table), ids })) {
    if (!placed) {
      pictures.push(null);
      continue;
    }
    const { pixels_at: start, digest: sha256, ...shape } = placed;
    const length = shape.width * shape.height * shape.channels;
    const data = await objects.readSlice(table.pixels, { start, length, sha256 });
    pictures.push(await pixelsUrl({ ...shape, data }));
  }
  return pictures;
}
