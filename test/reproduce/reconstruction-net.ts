import type { Evaluation } from '../../libs/client/src/credence.ts';
import { DIABETES, findIn } from '../bench/report.ts';
import type { Lab } from './lab.ts';
import { PAPER } from './published.ts';
import {
  markdown,
  oodColumns,
  resultsTable,
  type Column,
  type Entry,
  type Tables,
} from './tables.ts';

const METHODS = [
  'reconstruction-net',
  'softmax',
  'mc-dropout',
  'deep-ensemble',
  'posterior-network',
  'bnn',
  'evidential',
];
const BASELINES = [
  'softmax entropy',
  'mc-dropout spread',
  'deep-ensemble spread',
  'posterior-network epistemic',
  'posterior-network aleatoric',
  'bnn spread',
  'evidential vacuity',
];

const PREDICTION: Column[] = [
  { title: 'AUC', name: 'auc', unscored: true },
  { title: 'Accuracy', name: 'accuracy', unscored: true },
];
const UNCERTAINTY: Column[] = [
  { title: 'Pearson', name: 'pearson' },
  { title: 'AURC', name: 'aurc' },
  ...[0.1, 0.2, 0.3, 0.4].map((sigma) => ({
    title: `Risk at σ = ${sigma}`,
    name: `sigma_risk_${sigma}`,
  })),
];
const EXPLANATION: Column[] = [1, 3, 5].map((k) => ({
  title: `Top ${k}`,
  name: `explanation_top${k}`,
}));

type Trained = Record<string, Evaluation[]>;

async function trainAll(lab: Lab, request: Parameters<Lab['train']>[0]): Promise<Trained> {
  const all = METHODS.map(async (method) => [method, await lab.trainSeeds({ ...request, method })]);
  return Object.fromEntries(await Promise.all(all));
}

/** @param names A method, then any score. */
const entriesOf = (
  trained: Trained,
  names: string[],
  published: Record<string, number[]> = {},
): Entry[] =>
  names.map((name) => {
    const [method, score = ''] = name.split(' ') as [string, string?];
    return {
      title: name.replaceAll(/\S+/g, '`$&`'),
      score,
      seeds: trained[method]!,
      published: published[name],
    };
  });

/** The paper's tables 1, 2 and 4. */
export async function onTables(lab: Lab, folder: string): Promise<Tables> {
  await lab.add('diabetes', findIn(folder, DIABETES)[0]!, { label: 'diabetes' });
  await lab.add('covid', findIn(folder, 'covid_processed.csv')[0]!, {
    label: 'Rt_C',
    drop: ['Rt', 'Date', 'Day'],
  });
  const tables: Tables = {};
  for (const [dataset, title] of [
    ['diabetes', 'Diabetes'],
    ['covid', 'Covid'],
  ] as const) {
    const trained = await trainAll(lab, { dataset, preset: 'paper' });
    const { prediction, uncertainty, explanation } = PAPER[dataset];
    const explainers = [
      'weighted',
      'integrated_gradients',
      'kernel_shap',
      'standardised',
      'combined',
      'chance',
    ];
    tables[`prediction-${dataset}`] = resultsTable(
      title,
      PREDICTION,
      entriesOf(trained, METHODS, prediction),
    );
    tables[`uncertainty-${dataset}`] = resultsTable(
      title,
      UNCERTAINTY,
      entriesOf(trained, ['reconstruction-net aleatoric', ...BASELINES], uncertainty),
    );
    tables[`explanation-${dataset}`] = resultsTable(
      title,
      EXPLANATION,
      explainers.map((score) => ({
        title: `\`${score}\``,
        score,
        seeds: trained['reconstruction-net']!,
        published: explanation[score],
      })),
    );
  }
  return tables;
}

/** Its table 3, and the image columns of table 1. */
export async function onImages(lab: Lab, folder: string): Promise<Tables> {
  const sets = { 'chest-x-rays': 'Other chest X-rays', retina: 'Retinas', cifar: 'CIFAR-10' };
  for (const [name, pattern] of Object.entries({
    pneumonia: 'pneumoniamnist.npz',
    'chest-x-rays': 'CXR',
    retina: 'retinamnist.npz',
    cifar: 'cifar10*',
  }))
    await lab.add(name, findIn(folder, pattern)[0]!);
  const trained = await trainAll(lab, {
    dataset: 'pneumonia',
    ood: Object.keys(sets),
    options: { epochs: 8 },
  });
  const scores = ['reconstruction-net distributional', 'reconstruction-net novelty', ...BASELINES];
  return {
    'prediction-pneumonia': resultsTable(
      'PneumoniaMNIST',
      PREDICTION,
      entriesOf(trained, METHODS, PAPER.oct.prediction),
    ),
    'ood-pneumonia': resultsTable(
      'PneumoniaMNIST',
      oodColumns(sets, 'ood_auroc'),
      entriesOf(trained, scores, PAPER.oct.ood),
    ),
  };
}

/** Its figure 2. */
export async function overTime(lab: Lab, folder: string): Promise<Tables> {
  const [file] = findIn(folder, 'covid_processed.csv') as [string];
  await lab.add('covid-by-date', file, { label: 'Rt_C', drop: ['Rt'], time: 'Date' });
  const { series } = await lab.scoreByMonth(
    await lab.train({ dataset: 'covid-by-date' }),
    file,
    'Date',
  );
  const names = ['aleatoric', 'distributional', 'novelty'];
  const rows = series.map(({ start, rows: count, unfamiliar, scores }) => [
    start.slice(0, 7),
    count,
    ...names
      .map((name) => scores.find((score) => score.name === name)!)
      .map(({ mean, sd }) => `${mean.toFixed(2)} ± ${sd.toFixed(2)}`),
    `${(100 * unfamiliar!).toFixed(0)}%`,
  ]);
  return {
    'over-time': markdown(
      ['Month', 'Rows', ...names.map((name) => `\`${name}\``), 'Unfamiliar'],
      rows,
    ),
  };
}
