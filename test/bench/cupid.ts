import { dirname } from 'node:path';

import { Sandbox } from '../support/platform.ts';
import { FASHION, findIn, heading, MNIST, row, seconds } from './report.ts';
import { summary, trainSeeds, type Figure, type Measured } from './seeds.ts';

const CUPID = ['aleatoric', 'epistemic', 'epistemic_logit'];

async function started(datasets: Record<string, string[]>): Promise<Sandbox> {
  const sandbox = new Sandbox();
  await sandbox.start();
  for (const [name, args] of Object.entries(datasets))
    await sandbox.json('dataset', 'add', name, ...args);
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

/** The poster's tables 1 and 2. Each seed has its own base. */
export async function benchFundus(folder: string): Promise<void> {
  const oodSets = ['origa', 'cifar'];
  await using sandbox = await started({
    acrima: findIn(folder, 'acrima'),
    origa: findIn(folder, 'fundus-origa*'),
    cifar: findIn(folder, 'cifar10*'),
  });
  const measures = (score: string): Figure[] => [
    ['accuracy'],
    ...['error_auroc', 'aurc', 'spearman'].map((name): Figure => [name, score]),
    ...oodSets.flatMap((ood): Figure[] => [
      ['ood_auroc', score, ood],
      ['ood_aupr', score, ood],
    ]),
  ];
  const report = (
    method: string,
    scores: string[],
    evaluations: Pick<Measured, 'metrics'>[],
  ): void => {
    for (const score of scores)
      row(method, score, ...measures(score).map((figure) => summary(evaluations, figure, 3)));
  };
  heading('Method', 'Score', ...measures('').map((figure) => figure.filter(Boolean).join(' ')));

  const trained = {
    softmax: ['entropy'],
    'posterior-network': ['aleatoric', 'epistemic'],
    bnn: ['spread'],
    evidential: ['vacuity'],
  };
  let bases: string[] | undefined;
  for (const [method, scores] of Object.entries(trained)) {
    const { evaluations, versions } = await trainSeeds(sandbox, 'acrima', [
      '--method',
      method,
      ...asOod(oodSets),
    ]);
    bases ??= versions;
    report(method, scores, evaluations);
  }
  const onBase = (method: string, seed: number): Promise<Measured> =>
    sandbox.json(
      'train',
      'acrima',
      '--model',
      'added',
      '--method',
      method,
      '--base',
      bases![seed]!,
      '--seed',
      String(seed),
      ...asOod(oodSets),
    );
  const added = {
    cupid: CUPID,
    'mc-dropout': ['spread'],
    'rate-in': ['rate_in'],
    rue: ['rue'],
    igrue: ['igrue'],
    knn: ['knn'],
  };
  for (const [method, scores] of Object.entries(added)) {
    const evaluations: Measured[] = [];
    for (const seed of bases!.keys()) evaluations.push(await onBase(method, seed));
    report(method, scores, evaluations);
  }
}

export async function benchRegression(folder: string): Promise<void> {
  await using sandbox = await started({
    concrete: [findIn(folder, 'concrete.csv')[0]!, '--label', 'strength'],
  });
  const names = ['rmse', 'mae', 'nll', 'ause', 'uce', 'coverage', 'interval_width'];
  heading('Method', ...names);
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
    );
  }
}
