import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { DEFAULT_OPERATING_POINT, scoringOptions, servedPoint } from '@credence/contracts';
import { TENSORFLOW_ENV } from '@credence/contracts/tensorflow-env';
import { openDatabase, type Database } from '@credence/data';

import { Sandbox } from '../support/platform.ts';
import {
  DIABETES,
  findIn,
  heading,
  median,
  ratio,
  row,
  runPeer,
  seconds,
  timed,
  watched,
} from './report.ts';

const REPEATS = 7;

/** Diabetes, repeated with jitter, from file to file. The peer runs the very same weights. */
export async function benchScoring(folder: string): Promise<void> {
  const csv = findIn(folder, DIABETES)[0]!;
  await using sandbox = new Sandbox();
  const at = (name: string): string => join(sandbox.folder, name);
  await sandbox.start();
  await sandbox.json('dataset', 'add', 'diabetes', csv, '--label', 'diabetes');
  await sandbox.json('train', 'diabetes', '--model', 'risk');
  await sandbox.json('model', 'download', 'risk', 'risk.zip');
  using db = await openDatabase();

  heading(
    'Rows',
    'To',
    'By the server',
    'From a bundle',
    'pandas and PyTorch',
    'With its imports',
    'Speed-ups over that',
    'Peak memory',
    'Verdicts that differ',
  );
  for (const [rows, format] of [
    [1000, 'csv'],
    [1e6, 'csv'],
    [1e6, 'parquet'],
    [1e7, 'csv'],
  ] as const) {
    await db.query(
      `COPY (
        SELECT source.* EXCLUDE (diabetes) REPLACE (round(age + random(), 1) AS age, round(bmi + random(), 2) AS bmi)
        FROM read_csv($1) source, range(${Math.ceil(rows / 1e5)}) LIMIT ${rows}
      ) TO $2 (FORMAT csv)`,
      [csv, at('input.csv')],
    );
    const [ours, theirs] = [at(`ours.${format}`), at(`theirs.${format}`)];
    const predict = (version: string): Promise<unknown> =>
      sandbox.json('predict', version, 'input.csv', '--out', ours);
    const runs: number[][] = [];
    for (let i = 0; i < (rows > 1e6 ? 1 : REPEATS); i++) {
      const [, server, megabytes] = await watched(sandbox, () => predict('risk'));
      const [, bundle] = await timed(() => predict('risk.zip'));
      const [peer, whole] = await timed(() =>
        Promise.resolve(
          runPeer('scorer.py', at('risk.zip'), at('input.csv'), theirs) as {
            seconds: number;
            megabytes: number;
          },
        ),
      );
      runs.push([server, bundle, peer.seconds, whole, megabytes, peer.megabytes]);
    }
    const [server, bundle, peer, whole, ...memory] = runs[0]!.map((_, i) =>
      median(runs.map((run) => run[i]!)),
    );
    row(
      rows.toLocaleString('en-US'),
      format,
      ...[server!, bundle!, peer!, whole!].map(seconds),
      `${ratio(whole!, server!)}, ${ratio(whole!, bundle!)}`,
      `${memory.map((each) => each.toFixed(0)).join(' and ')} MB`,
      await db.count(
        `(FROM '${ours}') a POSITIONAL JOIN (FROM '${theirs}') b WHERE a.verdict <> b.verdict`,
      ),
    );
  }
  await sandbox.stop();
  await benchExplaining(db, at('risk.zip'), at('input.csv'));
}

/** The model's time alone: from cells to answers, with no file read or written. */
async function benchExplaining(db: Database, path: string, file: string): Promise<void> {
  Object.assign(process.env, TENSORFLOW_ENV);
  const { traced } = await import('@credence/compute/native');
  const { createResponder, unpackBundle } = await import('@credence/methods/serving');
  const { openScorable } = await import('@credence/data/scoring');
  const bundle = unpackBundle(readFileSync(path));
  const { batches } = await openScorable(
    db,
    file,
    bundle.preprocessing,
    scoringOptions.parse({ format: 'csv' }),
    () => {},
  );
  const sample = [];
  for await (const { inputs } of batches) if (sample.push(inputs) === 250) break;

  // The same network, in a version that has no explanation, and so never computes one.
  using bare = createResponder(traced, {
    ...bundle,
    manifest: { ...bundle.manifest, explanations: [] },
  });
  using full = createResponder(traced, bundle);
  const point = servedPoint.parse(DEFAULT_OPERATING_POINT);
  const [without, within] = [[], []] as [number[], number[]];
  for (let i = 0; i < 7; i++)
    for (const [responder, times] of [
      [bare, without],
      [full, within],
    ] as const) {
      const started = performance.now();
      for (const inputs of sample) await responder.answer(inputs, point, responder === full);
      times.push(performance.now() - started);
    }
  heading('Half a million rows', 'With explanations', 'Cost');
  row(
    ...[without, within].map((times) => `${median(times).toFixed(0)} ms`),
    ratio(median(within), median(without)),
  );
}
