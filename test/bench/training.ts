import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

import { catalogue, type Metric } from '@credence/contracts';
import { zipSync } from 'fflate';

import { Sandbox } from '../support/platform.ts';
import { exportForPeer } from './export.ts';
import { DIABETES, findIn, heading, MNIST, ratio, row, runPeer, seconds, timed } from './report.ts';

const SEEDS = [0, 1, 2];

interface Trained {
  run: string;
  metrics: Metric[];
}

interface RunRecord {
  data: {
    run: {
      modelVersion: { manifest: { options: object } };
      history: { seconds: number; validationLoss: number }[];
    };
  };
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
  await againstPyTorch(csv!, 'diabetes', [], 6);
}

export async function benchImageTraining(folder: string): Promise<void> {
  using scratch = mkdtempDisposableSync(join(tmpdir(), 'credence-bench-'));
  const zip = join(scratch.path, 'mnist.zip');
  const files = findIn(dirname(findIn(folder, MNIST)[0]!), '*-ubyte.gz');
  writeFileSync(
    zip,
    zipSync(Object.fromEntries(files.map((file) => [basename(file), readFileSync(file)])), {
      level: 0,
    }),
  );
  await againstPyTorch(zip, null, ['epochs=2', 'jitter=0'], 64);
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

/** Every trained method, with early stopping off so that both sides take the same steps. */
async function againstPyTorch(
  path: string,
  label: string | null,
  settings: string[],
  latent: number,
): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  await sandbox.json('dataset', 'add', 'data', path, ...(label ? ['--label', label] : []));
  const { arrays } = await exportForPeer(path, label, sandbox.folder);
  let version = '';

  heading('Method', 'Credence', 'PyTorch', 'Speed-up', 'Validation loss', 'Test accuracy');
  for (const { name: method, options: declared } of catalogue.methods.filter(
    ({ needsBase, tasks }) => !needsBase && tasks.includes('classification'),
  )) {
    // Whatever a default would pick is spelled out, for the peer.
    const chosen = [
      'batchSize=128',
      'patience=0',
      ...settings,
      ...(declared.latent?.default === 0 ? [`latent=${latent}`] : []),
    ];
    const trained = await sandbox.json<Trained>(
      'train',
      'data',
      '--model',
      'timed',
      '--method',
      method,
      ...chosen.flatMap((each) => ['--set', each]),
    );
    const query = `{ run(id: "${trained.run}") { modelVersion { manifest { options } } history { seconds validationLoss } } }`;
    const { modelVersion, history } = (await sandbox.json<RunRecord>('query', query)).data.run;
    const ours = {
      seconds: history.at(-1)!.seconds,
      accuracy: valueOf(trained, 'accuracy'),
      validationLoss: Math.min(...history.map((epoch) => epoch.validationLoss)),
    };
    const theirs = runPeer(
      'training.py',
      arrays,
      method,
      '0',
      JSON.stringify(modelVersion.manifest.options),
    ) as Timing & { version: string };
    if (Math.abs(ours.accuracy - theirs.accuracy) > 0.005)
      throw new Error(
        `${method}: the two sides' accuracies differ: ${ours.accuracy} and ${theirs.accuracy}.`,
      );
    const shown = (key: keyof Timing): string =>
      `${ours[key].toFixed(4)} and ${theirs[key].toFixed(4)}`;
    row(
      method,
      seconds(ours.seconds),
      seconds(theirs.seconds),
      ratio(theirs.seconds, ours.seconds),
      shown('validationLoss'),
      shown('accuracy'),
    );
    version = theirs.version;
  }
  console.log(`\nPyTorch ${version}.`);
}
