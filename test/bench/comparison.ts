import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { DifferencesDocument, ViewerDocument } from '@credence/client';

import { Sandbox } from '../support/platform.ts';
import { coverage, falseDifferences, SIMULATED } from '../support/simulation.ts';
import { DIABETES, findIn, heading, median, MNIST, ratio, row, runPeer, timed } from './report.ts';

const PAIRS = 3;
const ms = (seconds: number): string => `${(1000 * seconds).toFixed(0)} ms`;

/** Pairs of versions on 10,000 test rows. The first pair also starts the threads. */
export async function benchComparison(folder: string): Promise<void> {
  heading(
    'Data',
    'First',
    'Later pairs',
    'Again',
    'Slowest other request',
    'scikit-learn',
    'Faster',
    "AUC's standard error, ours and theirs",
  );
  await bench('Diabetes, 2 classes', [findIn(folder, DIABETES)[0]!, '--label', 'diabetes'], []);
  await bench(
    'MNIST, 10 classes',
    [dirname(findIn(folder, MNIST)[0]!)],
    ['--set', 'architecture=mlp'],
  );
}

async function bench(title: string, source: string[], options: string[]): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  const { client } = sandbox.client();
  await sandbox.json('dataset', 'add', 'data', ...source);
  for (let seed = 0; seed < 2 * PAIRS; seed++)
    await sandbox.json(
      'train',
      'data',
      '--model',
      'm',
      '--method',
      'softmax',
      '--set',
      'epochs=1',
      ...options,
      '--seed',
      String(seed),
    );
  const files = ['a.parquet', 'b.parquet'].map((name) => join(sandbox.folder, name));
  for (const [i, file] of files.entries())
    await sandbox.json('evaluate', `m@${i + 1}`, 'data', '--out', file);

  const compare = (pair: number) =>
    timed(() =>
      client.request(DifferencesDocument, {
        project: 'default',
        versions: [`m@${2 * pair + 1}`, `m@${2 * pair + 2}`],
      }),
    );
  const waits: number[] = [];
  const done = new AbortController();
  const others = (async () => {
    while (!done.signal.aborted) {
      waits.push((await timed(() => client.request(ViewerDocument, {})))[1]);
      await setTimeout(50);
    }
  })();
  const [{ comparison }, first] = await compare(0);
  const later: number[] = [];
  for (let pair = 1; pair < PAIRS; pair++) later.push((await compare(pair))[1]);
  done.abort();
  await others;
  const [, again] = await compare(0);
  await sandbox.stop();

  const { low, high } = comparison.sections[0]!.rows.find(({ name }) => name === 'auc')!
    .differences[1]!;
  const { errorScore, oodScore } = comparison.entries[0]!.version.manifest;
  const peer = runPeer('comparison.py', ...files, errorScore, oodScore) as {
    seconds: number;
    aucError: number;
  };
  row(
    title,
    ms(first),
    ms(median(later)),
    ms(again),
    ms(Math.max(...waits)),
    `${peer.seconds.toFixed(0)} s`,
    ratio(peer.seconds, first),
    [(high! - low!) / 2 / 1.96, peer.aucError].map((error) => error.toPrecision(3)).join(', '),
  );
}

const SAMPLES = 2000;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function benchIntervals(): Promise<void> {
  heading(`Of ${SAMPLES} samples of 1,000 rows`, ...SIMULATED, 'Any verdict');
  row('The interval holds the truth', ...coverage(SAMPLES, 1000, 2_000_000).map(percent), '');
  const { alone, any } = falseDifferences(SAMPLES, 1000);
  row('Equal models differ', ...alone.map(percent), percent(any));
  return Promise.resolve();
}
