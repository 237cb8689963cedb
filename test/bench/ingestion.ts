import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { openDatabase } from '@credence/data';
import sharp from 'sharp';

import { Sandbox } from '../support/platform.ts';
import { DIABETES, findIn, heading, ratio, row, runPeer, seconds, watched } from './report.ts';

interface Measured {
  seconds: number;
  rows: number;
  megabytes: number;
}

/** From the command to a registered version. The memory is the peak of the process that reads the data. */
async function add(sandbox: Sandbox, ...args: string[]): Promise<Measured> {
  await sandbox.start();
  // Neither side should pay for writing out the input.
  execFileSync('sync');
  const [{ rows }, taken, megabytes] = await watched(sandbox, () =>
    sandbox.json<{ rows: number }>('dataset', 'add', 'data', ...args),
  );
  await sandbox.stop();
  execFileSync('sync');
  return { seconds: taken, rows, megabytes };
}

function peer(ours: Measured, ...args: string[]): Measured {
  const theirs = runPeer('ingestion.py', ...args) as Measured;
  if (theirs.rows !== ours.rows)
    throw new Error(`The two sides read ${ours.rows} and ${theirs.rows} rows.`);
  return theirs;
}

/** Queries for about `tenths` tenths of a gigabyte of CSV, with the Diabetes file as their parameter. */
const TABLES = {
  'Diabetes repeated, with jitter': (tenths: number) => `
    SELECT source.* REPLACE (round(age + random(), 1) AS age, round(bmi + random(), 2) AS bmi)
    FROM read_csv($1) source, range(${27 * tenths})`,
  'The same labels, 28 random numbers and a word': (tenths: number) => `
    SELECT ${Array.from({ length: 28 }, (_, i) => `round(10 * random() - 5, 6) AS x${i}`).join()}, gender, diabetes
    FROM read_csv($1), range(${4 * tenths}) LIMIT ${370_000 * tenths}`,
};

export async function benchTables(folder: string): Promise<void> {
  heading('Table', 'Size', 'Rows', 'Credence', 'pandas', 'Speed-up', 'Peak memory');
  for (const [name, query] of Object.entries(TABLES)) {
    for (const tenths of [1, 10]) {
      await using sandbox = new Sandbox();
      const csv = join(sandbox.folder, 'table.csv');
      using db = await openDatabase();
      await db.query(`COPY (${query(tenths)}) TO $2 (FORMAT csv)`, [
        findIn(folder, DIABETES)[0]!,
        csv,
      ]);
      const ours = await add(sandbox, csv, '--label', 'diabetes');
      const theirs = peer(ours, 'table', csv);
      const memory = `${ours.megabytes.toFixed(0)} and ${theirs.megabytes.toFixed(0)} MB`;
      row(
        name,
        `${tenths / 10} GB`,
        ours.rows.toLocaleString('en-US'),
        seconds(ours.seconds),
        seconds(theirs.seconds),
        ratio(theirs.seconds, ours.seconds),
        memory,
      );
    }
  }
}

const [TILE, ACROSS, DOWN] = [324, 8, 6];

/** Pictures of a 5-megapixel camera's size. They are mosaics, as enlarging would leave no detail to decode. */
async function mosaics(photographs: Buffer[]): Promise<Buffer[]> {
  const tiles = await Promise.all(
    photographs.map((each) =>
      sharp(each).resize(TILE, TILE).png({ compressionLevel: 0 }).toBuffer(),
    ),
  );
  return Promise.all(
    Array.from({ length: 25 }, (_, picture) =>
      sharp(
        Array.from(
          { length: ACROSS * DOWN },
          (_tile, i) => tiles[(picture + 29 * i) % tiles.length]!,
        ),
        { join: { across: ACROSS } },
      )
        .jpeg({ quality: 85 })
        .toBuffer(),
    ),
  );
}

export async function benchImages(folder: string): Promise<void> {
  const acrima = findIn(folder, '*_ACRIMA.jpg').map((path) => readFileSync(path));
  const sets = { ACRIMA: acrima, [`${TILE * ACROSS} x ${TILE * DOWN}`]: await mosaics(acrima) };
  heading(
    'Photographs',
    'Count',
    'Size',
    'Credence',
    'ImageFolder',
    'Speed-up',
    'With 2 loader workers',
    'Speed-up',
  );
  for (const [name, photographs] of Object.entries(sets)) {
    for (const count of [500, 5000]) {
      await using sandbox = new Sandbox();
      const root = join(sandbox.folder, 'photographs');
      let bytes = 0;
      for (let i = 0; i < count; i++) {
        mkdirSync(join(root, String(i % 2)), { recursive: true });
        // A stride, so that the small set has the same mix of sizes.
        const photograph = photographs[(11 * i) % photographs.length]!;
        writeFileSync(join(root, String(i % 2), `${i}.jpg`), photograph);
        bytes += photograph.length;
      }
      const ours = await add(sandbox, root);
      const theirs = ['0', '2'].map((workers) => peer(ours, 'images', root, workers).seconds);
      row(
        name,
        count,
        `${(bytes / 1e6).toFixed(0)} MB`,
        seconds(ours.seconds),
        ...theirs.flatMap((time) => [seconds(time), ratio(time, ours.seconds)]),
      );
    }
  }
}
