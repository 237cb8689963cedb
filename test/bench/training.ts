import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { catalogue, type EpochReport, type FloatArray } from '@credence/contracts';
import { TENSORFLOW_ENV } from '@credence/contracts/tensorflow-env';
import { decodeSafetensors } from '@credence/data';
import { zipSync } from 'fflate';

import { Sandbox } from '../support/platform.ts';
import { exportForPeer } from './export.ts';
import { DIABETES, findIn, heading, MNIST, ratio, row, runPeer, seconds } from './report.ts';
import type { Measured } from './seeds.ts';

/** These also meet the best that PyTorch can be made to do. */
const STACKABLE = ['reconstruction-net', 'deep-ensemble'];
/** The peers of the others predict with one pass, where Credence takes many. */
const ONE_PASS = [...STACKABLE, 'softmax'];

interface Timing {
  history: Pick<EpochReport, 'seconds' | 'validationLoss'>[];
  accuracy: number;
  rowsPerSecond: number;
}

interface Contest {
  title: string;
  /** A file, or a folder of images. */
  path: string;
  label?: string;
  methods: string[];
  /** Whatever a default would pick is spelled out, for the peer. */
  options: Record<string, string | number>;
  latent?: number;
  /** By how much the two sides' test accuracies may differ. */
  tolerance: number;
}

export async function benchTraining(folder: string): Promise<void> {
  const methods = catalogue.methods
    .filter(({ needsBase, tasks }) => !needsBase && tasks.includes('classification'))
    .map(({ name }) => name);
  const shared = { methods, options: { batchSize: 128 }, latent: 6 };
  await contest({
    ...shared,
    title: 'Diabetes',
    path: findIn(folder, DIABETES)[0]!,
    label: 'diabetes',
    tolerance: 0.005,
  });
  await contest({
    ...shared,
    title: 'Letter',
    path: findIn(folder, 'letterdata.csv')[0]!,
    label: '1',
    tolerance: 0.03,
  });
}

export async function benchImageTraining(folder: string): Promise<void> {
  await contest({
    title: 'MNIST',
    path: dirname(findIn(folder, MNIST)[0]!),
    methods: ['reconstruction-net', 'softmax', 'cupid'],
    options: { batchSize: 128, epochs: 2, jitter: 0 },
    latent: 64,
    tolerance: 0.005,
  });
  await contest({
    title: 'ACRIMA, ResNet-18',
    path: findIn(folder, 'acrima')[0]!,
    methods: ['softmax'],
    options: { architecture: 'resnet18', size: 112, batchSize: 16, epochs: 4, jitter: 0 },
    // Its test split has 70 rows.
    tolerance: 0.15,
  });
}

function zipOf(folder: string, target: string): string {
  const files = findIn(folder, '*.*').map((file) => [relative(folder, file), readFileSync(file)]);
  writeFileSync(target, zipSync(Object.fromEntries(files), { level: 0 }));
  return target;
}

/** From encoded rows to probabilities and every score, in this process. */
async function rowsPerSecond(bundle: string, inputs: FloatArray): Promise<number> {
  Object.assign(process.env, TENSORFLOW_ENV);
  const { traced } = await import('@credence/compute/native');
  const { createPredictor, unpackBundle } = await import('@credence/methods');
  using predictor = createPredictor(traced, unpackBundle(readFileSync(bundle)));
  predictor.run(inputs);
  let rows = 0;
  const started = performance.now();
  for (; performance.now() - started < 2000; rows += inputs.shape[0]!) predictor.run(inputs);
  return (1000 * rows) / (performance.now() - started);
}

const timeOf = ({ history }: Timing): number => history.at(-1)!.seconds;

/** How much sooner the first side gets to the best validation loss that both reach. */
function toSameLoss(...sides: [Timing, Timing]): string {
  const goal = Math.max(
    ...sides.map(({ history }) => Math.min(...history.map((each) => each.validationLoss))),
  );
  const [ours, theirs] = sides.map(
    ({ history }) => history.find((each) => each.validationLoss <= goal)!.seconds,
  );
  return ratio(theirs!, ours!);
}

/** With early stopping off, so that both sides take the same steps. */
async function contest({
  title,
  path,
  label,
  methods,
  options,
  latent,
  tolerance,
}: Contest): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  const file = label ? path : zipOf(path, join(sandbox.folder, `${basename(path)}.zip`));
  await sandbox.json('dataset', 'add', 'data', file, ...(label ? ['--label', label] : []));
  const { arrays } = await exportForPeer(
    file,
    label ?? null,
    sandbox.folder,
    options.size as number | undefined,
  );
  const inputs = decodeSafetensors(readFileSync(arrays))['test.x']!;
  let last: object | undefined;

  heading(
    title,
    'Credence',
    'Idiomatic PyTorch',
    'Speed-up',
    'To the same loss',
    'Best PyTorch',
    'Speed-up',
    'Test accuracies',
    'Predicted rows a second',
    'Speed-ups',
  );
  for (const method of methods) {
    const hasBase = method === 'cupid';
    const chosen = {
      ...(hasBase ? { batchSize: 128 } : options),
      patience: 0,
      ...(method === 'reconstruction-net' && { latent }),
    };
    const trained = await sandbox.json<Measured & { run: string }>(
      'train',
      'data',
      '--model',
      'timed',
      '--method',
      method,
      ...(hasBase ? ['--base', 'timed'] : []),
      ...Object.entries(chosen).flatMap(([name, value]) => ['--set', `${name}=${value}`]),
    );
    const query = `{ run(id: "${trained.run}") { modelVersion { manifest { options } } history { seconds validationLoss } } }`;
    const { modelVersion, history } = (await sandbox.json('query', query)).data.run;
    const bundle = join(sandbox.folder, `${method}.zip`);
    await sandbox.json('model', 'download', trained.version, bundle);
    // The server is still busy with the new version for a moment.
    await setTimeout(3000);
    const ours: Timing = {
      history,
      accuracy: trained.metrics.find(({ name }) => name === 'accuracy')!.value!,
      rowsPerSecond: await rowsPerSecond(bundle, inputs),
    };

    const settled = { ...modelVersion.manifest.options, ...(hasBase && { base: last }) };
    last = settled;
    const others = label
      ? STACKABLE.includes(method)
        ? ['stacked', 'compiled']
        : []
      : hasBase
        ? []
        : ['stacked'];
    const peers = ['idiomatic', ...others].map((form) => ({
      form,
      ...(runPeer('training.py', arrays, method, form, JSON.stringify(settled)) as Timing),
    }));
    for (const { form, accuracy } of peers)
      if (Math.abs(ours.accuracy - accuracy) > tolerance)
        throw new Error(`${method}, ${form}: the accuracies are ${ours.accuracy} and ${accuracy}.`);
    const [idiomatic, best] = [peers[0]!, peers.toSorted((a, b) => timeOf(a) - timeOf(b))[0]!];
    const rates = [idiomatic.rowsPerSecond, Math.max(...peers.map((each) => each.rowsPerSecond))];
    row(
      `\`${method}\``,
      seconds(timeOf(ours)),
      seconds(timeOf(idiomatic)),
      ratio(timeOf(idiomatic), timeOf(ours)),
      toSameLoss(ours, idiomatic),
      ...(others.length > 0
        ? [`${seconds(timeOf(best))}, ${best.form}`, ratio(timeOf(best), timeOf(ours))]
        : ['', '']),
      [ours, idiomatic].map(({ accuracy }) => accuracy.toFixed(3)).join(', '),
      ...(ONE_PASS.includes(method)
        ? [
            Math.round(ours.rowsPerSecond).toLocaleString('en-US'),
            rates.map((rate) => ratio(ours.rowsPerSecond, rate)).join(', '),
          ]
        : ['', '']),
    );
  }
}
