import type { Profile } from '@credence/contracts';

import { columnsUpTo, stored, type Database } from '../database.ts';
import { openPixels } from '../images.ts';
import { pixelsUrl } from '../pictures.ts';
import type { Pixels } from '../sources/images/pixels.ts';
import type { Converted } from '../typing/convert.ts';
import { brief } from './statistics.ts';

const ROWS = 10;
const THUMBNAIL_SIDE = 64;

/** A few rows from across the table, with their pictures if it has any. */
export async function preview(
  db: Database,
  { path, rows, columns }: Converted,
  images: { pixels: string; scale: number | null } | undefined,
): Promise<Pick<Profile, 'sampleRows' | 'images'>> {
  const positions = Array.from({ length: ROWS }, (_, i) => Math.floor((i * rows) / ROWS));
  const chosen = await db.query<Record<string, string | number | null>>(
    `FROM ${stored(path)} WHERE file_row_number IN (${positions.join()}) ORDER BY file_row_number`,
  );
  const sampleRows = chosen.map((row) =>
    columnsUpTo(columns.length).map((name) =>
      row[name] === null ? null : brief(String(row[name])),
    ),
  );
  if (!images) return { sampleRows, images: null };

  const [largest] = await db.query<Omit<Pixels, 'data'>>(
    `SELECT max(width) AS width, max(height) AS height, max(channels) AS channels FROM ${stored(path)}`,
  );
  using file = await openPixels(db, { values: path, pixels: images.pixels, profile: { rows } });
  const thumbnails: string[] = [];
  for (const position of new Set(positions))
    thumbnails.push(await pixelsUrl(file.read(file.placementOf(position)), THUMBNAIL_SIDE));
  return { sampleRows, images: { ...largest!, scale: images.scale, thumbnails } };
}
