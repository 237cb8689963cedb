import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

import { zipSync } from 'fflate';

import type { Evaluation } from '../../libs/client/src/credence.ts';
import { esrganIn, findIn } from '../bench/report.ts';
import { summary } from '../bench/seeds.ts';
import { SEEDS, type Lab } from './lab.ts';
import { POSTER } from './published.ts';
import { resultsTable, type Column, type Tables } from './tables.ts';

const SETS = ['Set5', 'Set14', 'BSD100', 'brain-mri'] as const;
const COLUMNS: Column[] = [
  { title: 'Pearson', name: 'pearson' },
  { title: 'AUSE', name: 'ause', digits: 4 },
  { title: 'UCE', name: 'uce', digits: 5 },
];

/** The poster's table 3. Methods are stacked on one version where they can be, to share the base's pass. */
export async function onUpscalers(lab: Lab, folder: string): Promise<Tables> {
  const slices = findIn(folder, 'brain-mri/**/*.jpg').filter((_, i) => i % 3 === 0);
  const options = { task: 'super_resolution' } as const;
  for (const name of ['T91', ...SETS.slice(0, 3)])
    await lab.add(name, findIn(folder, name)[0]!, options);
  await lab.add(
    'brain-mri',
    new Blob([
      zipSync(Object.fromEntries(slices.map((path) => [basename(path), readFileSync(path)]))),
    ]),
    options,
  );
  const base = await lab.importModel(esrganIn(folder), 'T91');

  async function measure(
    methods: string[],
    sets: readonly string[],
    seed = 0,
  ): Promise<Evaluation[]> {
    let last = base;
    for (const method of methods)
      last = await lab.train({ dataset: 'T91', method, base: last.version.reference, seed });
    return Promise.all(sets.map((set) => lab.evaluate(last, set)));
  }
  // The last two take eight passes of the base for each image.
  const [rotated, noised, ...learned] = await Promise.all([
    measure(['in-rotate'], SETS.slice(0, 3)),
    measure(['in-noise'], SETS.slice(0, 1)),
    ...SEEDS.map((seed) =>
      measure(
        ['cupid', 'bayescap', ...(seed === 0 ? ['med-dropout', 'med-noise'] : [])],
        SETS,
        seed,
      ),
    ),
  ]);
  const byScore = {
    aleatoric: learned,
    epistemic: learned,
    bayescap: learned,
    in_rotate: [rotated],
    in_noise: [noised],
    med_dropout: learned.slice(0, 1),
    med_noise: learned.slice(0, 1),
  };

  return Object.fromEntries(
    SETS.map((set, i) => {
      const entries = Object.entries(byScore)
        .filter(([, [first]]) => first![i])
        .map(([score, seeds]) => ({
          title: `\`${score}\``,
          score,
          seeds: seeds.map((each) => each[i]!),
          published: POSTER.upscaling[set][score],
        }));
      const one = [learned[0]![i]!];
      return [
        `upscaling-${set}`,
        resultsTable(
          `${set}: ${summary(one, ['psnr'], 2)} dB, MSE ${summary(one, ['mse'], 5)}`,
          COLUMNS,
          entries,
        ),
      ];
    }),
  );
}
