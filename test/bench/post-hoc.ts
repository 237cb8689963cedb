import { join } from 'node:path';

import { TENSORFLOW_ENV } from '@credence/contracts/tensorflow-env';
import { openDatabase, readSamples } from '@credence/data';

import { Sandbox } from '../support/platform.ts';
import { exportForPeer, saveArrays } from './export.ts';
import { DIABETES, findIn, heading, ratio, row, runPeer, timed } from './report.ts';

/** These take a fraction of a run's time, so they are timed in this process, and not through the command. */
export async function benchPostHoc(folder: string): Promise<void> {
  Object.assign(process.env, TENSORFLOW_ENV);
  const { traced } = await import('@credence/compute/native');
  const { createPredictor, fitBundle } = await import('@credence/methods');
  await using sandbox = new Sandbox();
  const { table: dataset, arrays } = await exportForPeer(
    findIn(folder, DIABETES)[0]!,
    'diabetes',
    sandbox.folder,
  );
  using db = await openDatabase();
  const workbench = { db, executor: traced };
  const request = { dataset, options: {}, seed: 0 };
  const bundle = await fitBundle(workbench, { ...request, method: 'softmax' });
  const weights = saveArrays(join(sandbox.folder, 'base.safetensors'), bundle.model.weights);
  const peers = runPeer('post_hoc.py', arrays, weights) as Record<
    string,
    { seconds: number; mean: number }
  >;
  const { inputs } = await readSamples(db, dataset, bundle.preprocessing, ['test']);

  heading('Method', 'Credence', 'PyTorch', 'Speed-up', 'Mean score');
  for (const method of Object.keys(peers)) {
    const [scores, ours] = await timed(async () => {
      const fitted = await fitBundle(workbench, {
        ...request,
        method,
        base: { reference: 'base@1', bundle },
      });
      using predictor = createPredictor(traced, fitted);
      return Object.values(predictor.run(inputs).scores)[0]!;
    });
    const theirs = peers[method]!;
    const means = [scores.reduce((sum, score) => sum + score) / scores.length, theirs.mean];
    const times = [ours, theirs.seconds].map((time) => `${(1000 * time).toFixed(0)} ms`);
    row(
      method,
      ...times,
      ratio(theirs.seconds, ours),
      means.map((mean) => mean.toFixed(4)).join(' and '),
    );
  }
}
