// npm run bench -- DATA_FOLDER. Runs Credence and its peer in turn, and prints the figures as Markdown.
import { globSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';

import type { Metric } from '@credence/contracts';

import { Sandbox } from '../support/platform.ts';
import { exportForPeer, trainInPyTorch, type Timing } from './peer.ts';

const FILE = 'diabetes_prediction_dataset.csv';
const SEEDS = [0, 1, 2];
/** The defaults on this table, spelled out for the peer, and with early stopping off so that steps are equal. */
const SETTINGS = {
  'reconstruction-net': ['batchSize=128', 'patience=0', 'latent=4'],
  softmax: ['batchSize=128', 'patience=0'],
};

interface Trained {
  run: string;
  metrics: Metric[];
}

interface RunRecord {
  data: { run: { options: object; history: { seconds: number; validationLoss: number }[] } };
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >>> 1]!;
const valueOf = ({ metrics }: Trained, name: string): number =>
  metrics.find((each) => each.name === name)!.value!;
const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);

function heading(...titles: string[]): void {
  console.log();
  row(...titles);
  row(...titles.map(() => '---'));
}

async function timed<T>(work: () => Promise<T>): Promise<[T, string]> {
  const started = performance.now();
  const result = await work();
  return [result, `${((performance.now() - started) / 1000).toFixed(1)} s`];
}

/** With default options, each time in a new home. */
async function fileToVersion(csv: string): Promise<void> {
  heading(
    'Seed',
    'AUC',
    'Accuracy',
    'AURC',
    '`dataset add` to evaluated version',
    'Restart to ready',
  );
  for (const seed of SEEDS) {
    await using sandbox = new Sandbox();
    await sandbox.start();
    const [trained, wait] = await timed(async () => {
      await sandbox.json('dataset', 'add', 'diabetes', csv, '--label', 'diabetes');
      return sandbox.json<Trained>('train', 'diabetes', '--model', 'risk', '--seed', String(seed));
    });
    await sandbox.stop();
    const [, restart] = await timed(() => sandbox.start());
    row(
      seed,
      ...['auc', 'accuracy', 'aurc'].map((name) => valueOf(trained, name).toFixed(4)),
      wait,
      restart,
    );
  }
}

async function againstPyTorch(csv: string): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  await sandbox.json('dataset', 'add', 'diabetes', csv, '--label', 'diabetes');
  const arrays = await exportForPeer(csv, 'diabetes', sandbox.folder);
  let version = '';

  heading('Method', 'Credence', 'PyTorch', 'Speed-up', 'Validation loss', 'Test accuracy');
  for (const [method, settings] of Object.entries(SETTINGS)) {
    const pairs: Timing[][] = [];
    for (const seed of SEEDS) {
      const args = [
        '--method',
        method,
        '--seed',
        String(seed),
        ...settings.flatMap((each) => ['--set', each]),
      ];
      const trained = await sandbox.json<Trained>('train', 'diabetes', '--model', 'risk', ...args);
      const query = `{ run(id: "${trained.run}") { options history { seconds validationLoss } } }`;
      const { options, history } = (await sandbox.json<RunRecord>('query', query)).data.run;
      const validationLoss = Math.min(...history.map((epoch) => epoch.validationLoss));
      const ours = {
        seconds: history.at(-1)!.seconds,
        accuracy: valueOf(trained, 'accuracy'),
        validationLoss,
      };
      const theirs = trainInPyTorch(arrays, method, seed, options);
      if (Math.abs(ours.accuracy - theirs.accuracy) > 0.005)
        throw new Error(`${method}: the two sides' accuracies differ.`);
      pairs.push([ours, theirs]);
      version = theirs.version;
    }
    const both = (key: keyof Timing): number[] =>
      [0, 1].map((side) => median(pairs.map((pair) => pair[side]![key])));
    const shown = (key: keyof Timing): string =>
      both(key)
        .map((value) => value.toFixed(4))
        .join(' and ');
    const [ours = 0, theirs = 0] = both('seconds');
    row(
      method,
      `${ours.toFixed(1)} s`,
      `${theirs.toFixed(1)} s`,
      `${(theirs / ours).toFixed(1)}x`,
      shown('validationLoss'),
      shown('accuracy'),
    );
  }
  console.log(
    `\n${availableParallelism()} cores of ${cpus()[0]?.model}; PyTorch ${version}; medians of ${SEEDS.length} seeds.`,
  );
}

const folder = process.argv[2] && resolve(process.env.INIT_CWD ?? '.', process.argv[2]);
const [found] = folder ? globSync(`**/${FILE}`, { cwd: folder }) : [];
if (folder && found) {
  await fileToVersion(resolve(folder, found));
  await againstPyTorch(resolve(folder, found));
} else {
  console.error(
    `Name a folder that holds ${FILE}: npm run bench -- FOLDER\ndocs/performance.md says where to get it.`,
  );
  process.exitCode = 1;
}
