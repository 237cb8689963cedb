import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

import sharp from 'sharp';

import { Sandbox } from '../support/platform.ts';
import { esrganIn, findIn, heading, row, seconds, watched } from './report.ts';
import { summary, type Measured } from './seeds.ts';

const SETS = ['Set5', 'Set14', 'BSD100', 'brain-mri'];

/** The poster's table 3. Methods are stacked on one version where they can be, to share the base's pass. */
export async function benchUpscaling(folder: string): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  for (const name of ['T91', ...SETS])
    await sandbox.json(
      'dataset',
      'add',
      name,
      findIn(folder, name)[0]!,
      '--task',
      'super-resolution',
    );
  const base = await sandbox.json<Measured>(
    'model',
    'import',
    'esrgan',
    esrganIn(folder),
    '--dataset',
    'T91',
  );

  async function measure(methods: string[], sets: string[], seed: number): Promise<Measured[]> {
    let { version } = base;
    for (const method of methods) {
      const [trained, time, megabytes] = await watched(sandbox, () =>
        sandbox.json<Measured>(
          'train',
          'T91',
          '--model',
          'esrgan',
          '--method',
          method,
          '--base',
          version,
          '--seed',
          String(seed),
        ),
      );
      console.error(`${method} took ${seconds(time)} and ${megabytes.toFixed(0)} MB.`);
      ({ version } = trained);
    }
    const evaluations: Measured[] = [];
    for (const set of sets)
      evaluations.push(await sandbox.json('evaluate', version, set, '--split', 'all'));
    return evaluations;
  }

  function report(scores: string[], bySeed: Measured[][]): void {
    for (const score of scores)
      for (const i of bySeed[0]!.keys()) {
        const evaluations = bySeed.map((each) => each[i]!);
        const figures = [
          summary(evaluations, ['pearson', score], 3),
          summary(evaluations, ['ause', score]),
          summary(evaluations, ['uce', score], 5),
        ];
        row(
          score,
          SETS[i]!,
          ...figures,
          summary(evaluations.slice(0, 1), ['mse'], 5),
          summary(evaluations.slice(0, 1), ['psnr'], 2),
        );
      }
  }

  heading('Score', 'Set', 'Pearson', 'AUSE', 'UCE', 'MSE', 'PSNR');
  const learned = [await measure(['cupid', 'bayescap', 'med-dropout', 'med-noise'], SETS, 0)];
  report(['med_dropout', 'med_noise'], learned);
  for (const seed of [1, 2]) learned.push(await measure(['cupid', 'bayescap'], SETS, seed));
  report(['aleatoric', 'epistemic', 'bayescap'], learned);
  // These two cost eight passes of the base for each image.
  report(['in_rotate'], [await measure(['in-rotate'], SETS.slice(0, 3), 0)]);
  report(['in_noise'], [await measure(['in-noise'], SETS.slice(0, 2), 0)]);

  heading('One image, enlarged to', 'Time', 'Peak memory');
  for (const side of [1000, 4000]) {
    const name = `side-${side}`;
    mkdirSync(join(sandbox.folder, name));
    await sharp(findIn(folder, 'T91/*.png')[0])
      .resize(side, side)
      .toFile(join(sandbox.folder, name, 'image.png'));
    await sandbox.json('dataset', 'add', name, name, '--task', 'super-resolution');
    const [, time, megabytes] = await watched(sandbox, () =>
      sandbox.json('evaluate', 'esrgan@2', name, '--split', 'all'),
    );
    row(`${side} x ${side}`, seconds(time), `${megabytes.toFixed(0)} MB`);
  }
}
