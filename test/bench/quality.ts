import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';

import { seededRandom } from '@credence/contracts';

import { Sandbox } from '../support/platform.ts';
import { DIABETES, findIn, FASHION, heading, MNIST, row, seconds } from './report.ts';
import { trainSeeds, type Figure } from './seeds.ts';

const PROMISES: Figure[] = [['coverage'], ['aps_coverage'], ['false_alarm_rate']];

/** Trains three seeds, and prints each figure as a mean ± sd. */
async function report(
  sandbox: Sandbox,
  dataset: string,
  args: string[],
  figures: Figure[],
): Promise<void> {
  const oodSets = figures.flatMap(([, , ood]) => (ood ? ['--ood', ood] : []));
  const { figure, time } = await trainSeeds(sandbox, dataset, [...args, ...oodSets]);
  heading([dataset, ...args].join(' '), `A run takes ${seconds(time)}`);
  for (const each of [['accuracy'] as Figure, ...figures])
    row(each.filter(Boolean).join(', '), figure(each));
}

export async function benchTableQuality(folder: string): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  const [letters] = findIn(folder, 'letterdata.csv') as [string];
  for (const [name, path, label] of [
    ['diabetes', findIn(folder, DIABETES)[0]!, 'diabetes'],
    ['letter', letters, '1'],
    ['few-pairs', sandbox.write('few.csv', letterPairs(letters, 4000)), '1'],
    ['pairs', sandbox.write('pairs.csv', letterPairs(letters, 20_000)), '1'],
    ['bean', findIn(folder, 'Dry_Bean_Dataset.xlsx')[0]!, 'Class'],
  ] as const)
    await sandbox.json('dataset', 'add', name, path, '--label', label);

  await report(
    sandbox,
    'diabetes',
    [],
    [
      ['auc'],
      ['nll'],
      ['pearson', 'aleatoric'],
      ['aurc', 'aleatoric'],
      ['explanation_top1', 'combined'],
      ...PROMISES,
    ],
  );
  await report(sandbox, 'diabetes', ['--preset', 'paper'], [['nll']]);
  for (const name of ['letter', 'bean', 'few-pairs', 'pairs']) {
    await report(sandbox, name, [], name.endsWith('pairs') ? [] : PROMISES);
    await report(sandbox, name, ['--method', 'softmax'], []);
  }
}

/** 100 classes: two of the letters A to J side by side. A split's pairs are drawn from letters of its own. */
function letterPairs(path: string, rows: number): string {
  const random = seededRandom(0);
  const [, ...lines] = readFileSync(path, 'utf8').trim().split(/\r?\n/);
  const letters = lines
    .map((line) => line.replaceAll('"', '').split(','))
    .filter(([letter]) => letter! <= 'J');
  const splitAt = (i: number): string => ['test', 'validation'][i % 10] ?? 'train';
  const pools = Map.groupBy(letters, (_, i) => splitAt(i));
  const pairs = Array.from({ length: rows }, (_, i) => {
    const pool = pools.get(splitAt(i))!;
    const [[first, ...left], [second, ...right]] = [0, 1].map(
      () => pool[random.below(pool.length)],
    ) as [string[], string[]];
    return [`${first}${second}`, splitAt(i), ...left, ...right].join();
  });
  return [
    ['pair', 'split', ...Array.from({ length: 32 }, (_, i) => `x${i}`)].join(),
    ...pairs,
  ].join('\n');
}

export async function benchImageQuality(folder: string): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  for (const [name, path] of Object.entries({
    mnist: dirname(findIn(folder, MNIST)[0]!),
    fashion: FASHION,
    cifar: findIn(folder, 'cifar10*')[0]!,
    pneumonia: findIn(folder, 'pneumoniamnist.npz')[0]!,
    retina: findIn(folder, 'retinamnist.npz')[0]!,
    'chest-x-rays': findIn(folder, 'CXR')[0]!,
  }))
    await sandbox.json('dataset', 'add', name, path);

  for (const [dataset, oodSets] of Object.entries({
    pneumonia: ['chest-x-rays', 'retina', 'cifar'],
    mnist: ['fashion', 'cifar'],
    fashion: ['mnist', 'cifar'],
  })) {
    const detection = ['novelty', 'distributional'].flatMap((score) =>
      oodSets.map((ood): Figure => ['ood_auroc', score, ood]),
    );
    await report(sandbox, dataset, [], [...detection, ...PROMISES]);
  }
}
