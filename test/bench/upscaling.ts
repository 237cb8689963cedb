import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

import sharp from 'sharp';

import { Sandbox } from '../support/platform.ts';
import { esrganIn, findIn, heading, row, seconds, watched } from './report.ts';

/** What CUPID on ESRGAN takes to train, and to enlarge one large image. */
export async function benchUpscaling(folder: string): Promise<void> {
  await using sandbox = new Sandbox();
  await sandbox.start();
  await sandbox.json(
    'dataset',
    'add',
    'T91',
    findIn(folder, 'T91')[0]!,
    '--task',
    'super-resolution',
  );
  await sandbox.json('model', 'import', 'esrgan', esrganIn(folder), '--dataset', 'T91');
  heading('Work', 'Time', 'Peak memory');
  async function measure(title: string, ...args: string[]): Promise<void> {
    const [, time, megabytes] = await watched(sandbox, () => sandbox.json(...args));
    row(title, seconds(time), `${megabytes.toFixed(0)} MB`);
  }
  await measure(
    'Training',
    'train',
    'T91',
    '--model',
    'esrgan',
    '--method',
    'cupid',
    '--base',
    'esrgan@1',
  );
  for (const side of [1000, 4000]) {
    const name = `side-${side}`;
    mkdirSync(join(sandbox.folder, name));
    await sharp(findIn(folder, 'T91/*.png')[0])
      .resize(side, side)
      .toFile(join(sandbox.folder, name, 'image.png'));
    await sandbox.json('dataset', 'add', name, name, '--task', 'super-resolution');
    await measure(`Enlarging to ${side} x ${side}`, 'evaluate', 'esrgan@2', name, '--split', 'all');
  }
}
