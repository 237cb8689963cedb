import { join } from 'node:path';

import { openDatabase } from '@credence/data';

import { Sandbox } from '../support/platform.ts';
import { DIABETES, findIn, heading, row, seconds, watched } from './report.ts';
import { summary, type Measured } from './seeds.ts';

/** One epoch of ReconstructionNet, with its evaluation, on Diabetes repeated with jitter. The largest is streamed. */
export async function benchGrowth(folder: string): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  using db = await openDatabase();
  heading('Rows', 'A run', 'Peak memory', 'AUC');
  for (const copies of [2, 20, 200]) {
    const file = join(sandbox.folder, 'rows.csv');
    await db.query(
      `COPY (
        SELECT source.* REPLACE (round(age + random(), 1) AS age, round(bmi + random(), 2) AS bmi)
        FROM read_csv($1) source, range(${copies})
      ) TO $2 (FORMAT csv)`,
      [findIn(folder, DIABETES)[0]!, file],
    );
    await sandbox.json('dataset', 'add', `rows-${copies}`, file, '--label', 'diabetes');
    const [trained, time, megabytes] = await watched(sandbox, () =>
      sandbox.json<Measured>('train', `rows-${copies}`, '--model', 'risk', '--set', 'epochs=1'),
    );
    row(
      (1e5 * copies).toLocaleString('en-US'),
      seconds(time),
      `${megabytes.toFixed(0)} MB`,
      summary([trained], ['auc']),
    );
  }
}
