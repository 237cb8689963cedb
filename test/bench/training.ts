import type { Metric } from '@credence/contracts';

import { Sandbox } from '../support/platform.ts';
import { exportForPeer } from './export.ts';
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
} from './report.ts';

const SEEDS = [0, 1, 2];
/** The defaults on this table, spelled out for the peer, and with early stopping off so that steps are equal. */
const SETTINGS = {
  'reconstruction-net': ['batchSize=128', 'patience=0', 'latent=6'],
  softmax: ['batchSize=128', 'patience=0'],
};

interface Trained {
  run: string;
  metrics: Metric[];
}

interface RunRecord {
  data: { run: { options: object; history: { seconds: number; validationLoss: number }[] } };
}

interface Timing {
  seconds: number;
  accuracy: number;
  validationLoss: number;
}

const valueOf = ({ metrics }: Trained, name: string): number =>
  metrics.find((each) => each.name === name)!.value!;

export async function benchTraining(folder: string): Promise<void> {
  const [csv] = findIn(folder, DIABETES);
  await fileToVersion(csv!);
  await againstPyTorch(csv!);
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
      seconds(wait),
      seconds(restart),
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
      const theirs = runPeer(
        'training.py',
        arrays,
        method,
        String(seed),
        JSON.stringify(options),
      ) as Timing & { version: string };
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
      seconds(ours),
      seconds(theirs),
      ratio(theirs, ours),
      shown('validationLoss'),
      shown('accuracy'),
    );
  }
  console.log(`
PyTorch ${version}; medians of ${SEEDS.length} seeds.`);
}
