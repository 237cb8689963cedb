import { mkdir, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';

import type { Answer } from '@credence/contracts';

export interface ResultRow extends Partial<Answer> {
  row: number;
  id?: string | null;
  error?: string;
}

/** Reads results in JSON, which have a line for each row. */
export async function* rowsOf(results: AsyncIterable<Uint8Array>): AsyncGenerator<ResultRow> {
  const input = Readable.from(results, { objectMode: false });
  // A stream's own disposal aborts it, and readline would raise that with no one listening.
  using _stop = { [Symbol.dispose]: () => input.destroy() };
  for await (const line of createInterface({ input }))
    if (line.startsWith('{')) yield JSON.parse(line.replace(/,$/, '')) as ResultRow;
}

const PNG = 'data:image/png;base64,';

/** Saves each enlarged image and heat map, and says how many there were. No file is replaced. */
export async function savePictures(
  rows: AsyncIterable<ResultRow>,
  folder: string,
): Promise<number> {
  await mkdir(folder, { recursive: true });
  let saved = 0;
  for await (const { row, id, prediction, probabilities, heatMap } of rows) {
    // The number keeps apart the images of one name in several folders.
    const stem = `${row}-${parse(id ?? '')
      .name.replaceAll(/[^\p{L}\p{N}._-]/gu, '_')
      .slice(0, 50)}`;
    for (const [suffix, url] of [
      ['', probabilities ? null : prediction],
      ['-heat', heatMap],
    ] as const) {
      if (typeof url !== 'string') continue;
      await writeFile(join(folder, `${stem}${suffix}.png`), url.slice(PNG.length), {
        encoding: 'base64',
        flag: 'wx',
      });
      saved++;
    }
  }
  return saved;
}
