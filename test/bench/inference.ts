import { dirname } from 'node:path';

import { TENSORFLOW_ENV } from '@credence/contracts/tensorflow-env';
import { inputShapeOf, openDatabase } from '@credence/data';

import { Sandbox } from '../support/platform.ts';
import { exportForPeer, zipOf } from './export.ts';
import { DIABETES, findIn, heading, median, MNIST, ratio, row, runPeer } from './report.ts';

/** From encoded rows to probabilities and scores, as a file is scored, but in this process. The peer takes the better of two sizes of batch. */
export async function benchInference(folder: string): Promise<void> {
  Object.assign(process.env, TENSORFLOW_ENV);
  const { traced } = await import('@credence/compute/native');
  const { fitBundle } = await import('@credence/methods');
  const { answers, decodeClasses, servingCompiler } =
    await import('../../libs/methods/src/predictor.ts');
  await using sandbox = new Sandbox();
  using db = await openDatabase();

  heading('Data', 'Method', 'Rows a second', 'Over idiomatic PyTorch', 'Over the stacked form');
  for (const [title, file, label, rows, latent] of [
    ['Diabetes', findIn(folder, DIABETES)[0]!, 'diabetes', 500_000, 6],
    ['Letter', findIn(folder, 'letterdata.csv')[0]!, '1', 100_000, 6],
    ['MNIST', zipOf(dirname(findIn(folder, MNIST)[0]!), sandbox.folder), null, 5000, 64],
  ] as const) {
    const { table: dataset } = await exportForPeer(file, label, sandbox.folder);
    for (const method of ['reconstruction-net', 'softmax']) {
      const options = { epochs: 1, ...(method !== 'softmax' && { latent }) };
      const bundle = await fitBundle(
        { db, executor: traced },
        { dataset, method, options, seed: 0 },
      );
      const shape = [rows, ...inputShapeOf(bundle.preprocessing)];
      const values = new Float32Array(shape.reduce((product, size) => product * size)).map(
        Math.random,
      );
      const { manifest } = bundle;
      using runner = servingCompiler(traced, bundle)((predict, x) => answers(manifest, predict(x)));
      const ours = median(
        Array.from({ length: 3 }, () => {
          const started = performance.now();
          decodeClasses(manifest, runner.run({ shape, values }));
          return (1000 * rows) / (performance.now() - started);
        }),
      );
      const given = [manifest.classes.length, shape, manifest.options].map((each) =>
        JSON.stringify(each),
      );
      const ratios = ['idiomatic', 'stacked'].map((form) =>
        ratio(ours, runPeer('inference.py', method, form, ...given) as number),
      );
      row(title, `\`${method}\``, Math.round(ours).toLocaleString('en-US'), ...ratios);
    }
  }
}
