import { depthSeries } from '@credence/client';
import { seededRandom } from '@credence/contracts';

import { findIn } from '../bench/report.ts';
import { meanAndSd } from '../bench/seeds.ts';
import type { Lab } from './lab.ts';
import { POSTER } from './published.ts';
import {
  markdown,
  oodColumns,
  resultsTable,
  type Column,
  type Entry,
  type Tables,
} from './tables.ts';

const ON_BASE = {
  cupid: ['aleatoric', 'epistemic'],
  'mc-dropout': ['spread'],
  'rate-in': ['rate_in'],
  igrue: ['igrue'],
  knn: ['knn'],
};
const TRAINED = {
  'posterior-network': ['aleatoric', 'epistemic'],
  bnn: ['spread'],
  evidential: ['vacuity'],
};
const MISTAKES: Column[] = [
  { title: 'AUROC', name: 'error_auroc' },
  { title: 'AURC', name: 'aurc' },
  { title: 'Spearman', name: 'spearman' },
];
const FUNDUS_OOD = { origa: 'ORIGA', cifar: 'CIFAR-10' };

/** Every method of the poster's, and the base's own entropy. Each seed has its own base. */
async function entriesOf(
  lab: Lab,
  dataset: string,
  ood: string[],
): Promise<(published: Record<string, number[]>) => Entry[]> {
  const bases = await lab.trainSeeds({ dataset, method: 'softmax', ood });
  const all = await Promise.all(
    Object.entries({ ...ON_BASE, ...TRAINED }).map(async ([method, scores]) => {
      const seeds = await lab.trainSeeds({ dataset, method, ood }, method in ON_BASE ? bases : []);
      return scores.map((score) => ({ method, score, seeds }));
    }),
  );
  return (published) =>
    [...all.flat(), { method: 'softmax', score: 'entropy', seeds: bases }].map(
      ({ method, score, seeds }) => ({
        title: `\`${method}\` \`${score}\``,
        score,
        seeds,
        published: published[`${method} ${score}`],
      }),
    );
}

/** The poster's tables 1 and 2. */
export async function onClassifiers(lab: Lab, folder: string): Promise<Tables> {
  for (const [name, pattern] of Object.entries({
    acrima: 'acrima',
    origa: 'fundus-origa*',
    cifar: 'cifar10*',
  }))
    await lab.add(name, findIn(folder, pattern)[0]!);
  await lab.add('ham', findIn(folder, 'hmnist_8_8_L.csv')[0]!, { label: 'label' });
  const [fundus, skin] = await Promise.all([
    entriesOf(lab, 'acrima', Object.keys(FUNDUS_OOD)),
    entriesOf(lab, 'ham', []),
  ]);
  return {
    'mistakes-acrima': resultsTable('ACRIMA', MISTAKES, fundus(POSTER.glv2)),
    'mistakes-ham': resultsTable('HAM10000 at 8 x 8', MISTAKES, skin(POSTER.ham)),
    'ood-acrima': resultsTable(
      'ACRIMA',
      oodColumns(FUNDUS_OOD, 'ood_auroc', 'ood_aupr'),
      fundus(POSTER.ood),
    ),
  };
}

/** The left half of its figure 4, where there are enough mistakes to tell layers apart. */
export async function byDepth(lab: Lab, folder: string): Promise<Tables> {
  await lab.add('pneumonia', findIn(folder, 'pneumoniamnist.npz')[0]!);
  const bases = await lab.trainSeeds({
    dataset: 'pneumonia',
    method: 'softmax',
    options: { epochs: 8 },
  });
  const sweeps = await lab.trainSeeds(
    { dataset: 'pneumonia', method: 'cupid', options: { layer: 'all', epochs: 3 } },
    bases,
  );
  const lines = sweeps.map(
    ({ depths }) => depthSeries(depths).find(({ title }) => title.startsWith('error_auroc'))!.lines,
  );
  const scores = ['aleatoric', 'epistemic'];
  const rows = sweeps[0]!.depths.map(({ layer, shape }, depth) => [
    `\`${layer}\`, ${shape.join(' x ')}`,
    ...scores.map((score) =>
      meanAndSd(
        lines.map((each) => each.find((line) => line.score === score)!.values[depth]!),
        3,
      ),
    ),
  ]);
  return {
    depths: markdown(['Layer', ...scores.map((score) => `\`${score}\`, AUROC for mistakes`)], rows),
  };
}

/** Its figure 1: a curve whose noise grows to the right, with no data between -1 and 1. */
export async function onACurve(lab: Lab): Promise<Tables> {
  const noise = (x: number): number => 0.25 + 0.05 * x;
  const random = seededRandom(1);
  const lines = Array.from({ length: 3000 }, () => {
    const x = random.sign() * (1 + 3 * random.uniform());
    return `${x},${Math.sin(1.5 * x) + noise(x) * random.normal()}`;
  });
  await lab.add('curve', new Blob([['x,y', ...lines].join('\n')]), { label: 'y' });
  const versions = await lab.trainSeeds(
    { dataset: 'curve', method: 'cupid' },
    await lab.trainSeeds({ dataset: 'curve' }),
  );
  const xs = [-6, -3.5, -2.5, -1.5, 0, 1.5, 2.5, 3.5, 6];
  const answers = await Promise.all(
    versions.map(({ version }) =>
      lab.credence.predict(version.reference, { rows: xs.map((x) => ({ x })) }),
    ),
  );
  const rows = xs.map((x, i) => {
    const scores = answers.map(
      (each) => each.answers[i]!.scores as Record<'aleatoric' | 'epistemic', number>,
    );
    return [
      x,
      Math.abs(x) > 1 && Math.abs(x) < 4 ? noise(x).toFixed(3) : 'no data',
      meanAndSd(
        scores.map(({ aleatoric }) => Math.sqrt(aleatoric)),
        3,
      ),
      meanAndSd(
        scores.map(({ epistemic }) => epistemic),
        4,
      ),
    ];
  });
  return { curve: markdown(['x', "The noise's σ", '√`aleatoric`', '`epistemic`'], rows) };
}
