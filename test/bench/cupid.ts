import { dirname } from 'node:path';

import type { Metric } from '@credence/contracts';

import { Sandbox } from '../support/platform.ts';
import { FASHION, findIn, heading, MNIST, row, seconds } from './report.ts';
import { summary, trainSeeds, type Measured } from './seeds.ts';

const CUPID = ['aleatoric', 'epistemic', 'epistemic_logit'];

async function started(datasets: Record<string, string[]>): Promise<Sandbox> {
  await using failing = new AsyncDisposableStack();
  const sandbox = failing.use(new Sandbox());
  await sandbox.start();
  for (const [name, args] of Object.entries(datasets))
    await sandbox.json('dataset', 'add', name, ...args);
  failing.move();
  return sandbox;
}

const asOod = (sets: string[]): string[] => sets.flatMap((set) => ['--ood', set]);

export async function benchCupid(folder: string): Promise<void> {
  const find = (pattern: string): string => findIn(folder, pattern)[0]!;
  await using sandbox = await started({
    mnist: [dirname(find(MNIST))],
    fashion: [FASHION],
    cifar: [find('cifar10*')],
  });
  const importing = (file: string, dataset: string, ...more: string[]): string[] => [
    'model',
    'import',
    'base',
    find(file),
    '--dataset',
    dataset,
    ...more,
  ];
  for (const [title, dataset, command, oodSets] of [
    ['MNIST, ONNX', 'mnist', importing('mnist.onnx', 'mnist'), ['fashion', 'cifar']],
    ['MNIST, TensorFlow.js', 'mnist', importing('mnist-cnn-tfjs', 'mnist'), ['fashion', 'cifar']],
    [
      'CIFAR-10, Keras',
      'cifar',
      importing('pretrainedResnet.h5', 'cifar', '--set', 'scale=255'),
      ['mnist', 'fashion'],
    ],
    [
      'Fashion-MNIST, built-in CNN',
      'fashion',
      ['train', 'fashion', '--model', 'base', '--method', 'softmax'],
      ['mnist', 'cifar'],
    ],
  ] as [string, string, string[], string[]][]) {
    const base = await sandbox.json<Measured>(...command);
    const args = ['--method', 'cupid', '--base', base.version, ...asOod(oodSets)];
    const { figure, time } = await trainSeeds(sandbox, dataset, args);
    heading(
      `${title}: accuracy ${summary([base], ['accuracy'])}, ${seconds(time)} a run`,
      'Errors',
      ...oodSets,
    );
    for (const score of [...CUPID, 'one_minus_max_p', 'entropy'])
      row(
        score,
        figure(['error_auroc', score]),
        ...oodSets.map((ood) => figure(['ood_auroc', score, ood])),
      );
  }
}

/** For each score, over every seed and built-in shift. */
const onShifts = (evaluations: { metrics: Metric[] }[]): string =>
  [
    ...Map.groupBy(
      evaluations.flatMap(({ metrics }) => metrics.filter(({ name }) => name === 'ood_auroc')),
      ({ score }) => score,
    ),
  ]
    .map(
      ([score, all]) =>
        `${score} ${(all.reduce((sum, { value }) => sum + value!, 0) / all.length).toFixed(2)}`,
    )
    .join(', ');

export async function benchRegression(folder: string): Promise<void> {
  await using sandbox = await started({
    concrete: [findIn(folder, 'concrete.csv')[0]!, '--label', 'strength'],
  });
  const names = ['rmse', 'mae', 'nll', 'ause', 'uce', 'coverage', 'interval_width'];
  heading('Method', ...names, 'Mean AUROC on the shifts');
  for (const [method, score, ...more] of [
    ['regressor', 'variance'],
    ['deep-ensemble', 'variance'],
    ['mc-dropout', 'variance'],
    ['cupid', 'aleatoric', '--base', 'concrete@1'],
  ] as [string, string, ...string[]][]) {
    const { evaluations } = await trainSeeds(sandbox, 'concrete', ['--method', method, ...more]);
    row(
      method,
      ...names.map((name) =>
        summary(evaluations, /ause|uce/.test(name) ? [name, score] : [name], 2),
      ),
      onShifts(evaluations),
    );
  }
}
