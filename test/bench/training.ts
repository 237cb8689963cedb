import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { catalogue, type EpochReport } from '@credence/contracts';

import { Sandbox } from '../support/platform.ts';
import { exportForPeer, zipOf } from './export.ts';
import { DIABETES, findIn, heading, MNIST, ratio, row, runPeer, seconds } from './report.ts';
import type { Measured } from './seeds.ts';

/** These also meet the best that PyTorch can be made to do. */
const STACKABLE = ['reconstruction-net', 'deep-ensemble'];

interface Timing {
  history: Pick<EpochReport, 'seconds' | 'validationLoss'>[];
  accuracy: number;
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
  const file = label ? path : zipOf(path, sandbox.folder);
  await sandbox.json('dataset', 'add', 'data', file, ...(label ? ['--label', label] : []));
  const { arrays } = await exportForPeer(
    file,
    label ?? null,
    sandbox.folder,
    options.size as number | undefined,
  );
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
    // The server is still busy with the new version for a moment.
    await setTimeout(3000);
    const ours: Timing = {
      history,
      accuracy: trained.metrics.find(({ name }) => name === 'accuracy')!.value!,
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
    );
  }
}
