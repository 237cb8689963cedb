import { readFile, stat } from 'node:fs/promises';

import { badInput, LIMITS, pastLimit, quote } from '@credence/contracts';

import { stored } from '../database.ts';
import { openPixels } from '../images.ts';
import { readTable } from '../ingest/read.ts';
import { streamColumns } from '../scan.ts';
import { checkReadableWhole } from '../sources/archives.ts';
import { formatOf } from '../sources/formats.ts';
import { isImage, openImages } from '../sources/images/folders.ts';
import { openSource } from '../sources/open.ts';
import type { Intake, Source } from '../sources/source.ts';
import type { Batch, Opening, Scorable } from './open.ts';

const BATCH_VALUES = 2 ** 22;
const MOST_IMAGES = 256;

/** An image's id is its path, or its place in its array. */
export async function open({ intake, file, preprocessing, options }: Opening): Promise<Scorable> {
  const { db, pixels } = intake;
  const { name } = options;
  if (options.id !== null || options.time !== null)
    throw badInput('Images have no columns for --id or --time.');
  const { source, table } = await readTable(
    intake,
    file,
    db.scratchFile(),
    ({ images, names }) => {
      if (!images) throw badInput(`${name} holds a table, but the model reads images.`);
      return { decided: [...names.keys()] };
    },
    () => openOneOrMore(intake, file, name),
  );
  const { rows, path } = table;
  if (preprocessing.upscale) {
    const [large] = await db.query<{ c0: string }>(
      `SELECT c0 FROM ${stored(path)} WHERE width * height > ${LIMITS.enlargedPixels} LIMIT 1`,
    );
    if (large) throw pastLimit(quote(large.c0), LIMITS.enlargedPixels, 'pixels to enlarge');
  }

  const size = preprocessing.image!.reduce((product, side) => product * side);
  const step = preprocessing.upscale ? 1 : Math.min(MOST_IMAGES, Math.ceil(BATCH_VALUES / size));
  async function* batches(): AsyncGenerator<Batch> {
    using opened = await openPixels(db, { values: path, pixels, profile: { rows } });
    let position = 0;
    for await (const [names] of streamColumns(db, stored(path), [{ sql: 'c0', usual: [] }]))
      for (let start = 0; start < names!.length; start += step) {
        const ids = names!.slice(start, start + step) as string[];
        const images = ids.map(() => opened.read(opened.placementOf(position++)));
        yield { inputs: { images }, ids, faults: new Map() };
      }
  }
  return { rows, period: null, warnings: source.warnings, batches: batches() };
}

async function openOneOrMore(intake: Intake, file: string, name: string): Promise<Source> {
  const format = await formatOf(file);
  if (format !== 'image' && !(format === 'delimited' && isImage({ name })))
    return openSource(intake, file);
  checkReadableWhole(quote(name), (await stat(file)).size);
  return openImages(intake, [{ name, read: () => readFile(file) }]);
}
