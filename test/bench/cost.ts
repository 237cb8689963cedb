import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { seededGenerator, seededRandom, type FloatArray, type Task } from '@credence/contracts';
import { TENSORFLOW_ENV } from '@credence/contracts/tensorflow-env';
import { zipSync } from 'fflate';

import type { Fitted, Runner } from '../../libs/methods/src/predictor.ts';
import { esrganIn, heading, median, ratio, row } from './report.ts';

const REPEATS = 7;

function noise(shape: number[]): FloatArray {
  const { uniform } = seededRandom(0);
  return { shape, values: new Float32Array(shape.reduce((a, b) => a * b)).map(uniform) };
}

/** A prediction with CUPID's scores, beside its base's alone. The time does not depend on the weights or the pixels. */
export async function benchCost(folder: string): Promise<void> {
  Object.assign(process.env, TENSORFLOW_ENV);
  const { Sketch } = await import('@credence/compute');
  const { traced } = await import('@credence/compute/native');
  const { initialWeights } = await import('../../libs/compute/src/networks/weights.ts');
  const { resNet18 } = await import('../../libs/methods/src/networks/resnet.ts');
  const { createPredictor } = await import('../../libs/methods/src/predictor.ts');
  const { createUpscaler } = await import('../../libs/methods/src/upscaling/upscaler.ts');
  const { IMPORTED } = await import('../../libs/methods/src/methods/imported.ts');
  const { survey } = await import('../../libs/methods/src/bases/survey.ts');
  const { postHocMethod } = await import('../../libs/methods/src/catalogue.ts');
  const { fitPostHoc } = await import('../../libs/methods/src/training/post-hoc.ts');
  const { readBytes } = await import('../support/models.ts');

  const versionOf = (
    task: Task,
    model: Fitted['model'],
    last: string,
    preprocessing: object,
  ): Fitted => ({
    manifest: { method: 'imported', options: {}, bases: [], task, scores: [] } as never,
    model: {
      ...model,
      network: {
        input: 'x',
        layers: [
          ...model.network.layers,
          { kind: 'concat', name: IMPORTED.outputs, sources: [last] },
        ],
      },
    },
    preprocessing: preprocessing as never,
  });

  function compare(
    title: string,
    base: Fitted,
    layer: string,
    create: (executor: typeof traced, fitted: Fitted) => Runner<unknown>,
    input: number[],
    output: number[],
  ): void {
    const samples = {
      inputs: noise([8, ...base.preprocessing.image!]),
      targets: noise([8, ...output]),
    };
    const [cupid, shapes] = [postHocMethod('cupid', base.manifest.task), survey(base)];
    const options = cupid.settle!(cupid.options.parse({ layer, epochs: 1 }), shapes, 8);
    const version = fitPostHoc(cupid, options, {
      executor: traced,
      reference: title,
      base,
      survey: shapes,
      training: samples,
      validation: samples,
      seed: 0,
      onEpoch() {},
    });
    using alone = create(traced, base);
    using both = create(traced, version);
    const pixels = noise(input);
    const time = (runner: Runner<unknown>): number => {
      const started = performance.now();
      runner.run(pixels);
      return performance.now() - started;
    };
    const times = Array.from({ length: REPEATS }, () => [time(alone), time(both)] as const);
    const [without, added] = [0, 1].map((i) => median(times.map((each) => each[i]!))) as [
      number,
      number,
    ];
    row(
      title,
      version.manifest.options.layer as string,
      `${without.toFixed(0)} ms`,
      `${added.toFixed(0)} ms`,
      ratio(added, without),
    );
  }

  heading('Base', 'Layer', 'Alone', 'With both scores', 'Cost');
  const image = [224, 224, 3];
  const { features, maps } = resNet18(Sketch.input(image));
  const { network, name } = features.dense(10);
  const resnet = versionOf(
    'classification',
    { network, weights: initialWeights(network, seededGenerator(0)) },
    name,
    { image },
  );
  for (const layer of ['auto', maps.at(-1)!.name])
    compare(
      'ResNet-18, 32 images of 224 x 224',
      resnet,
      layer,
      createPredictor,
      [32, ...image],
      [10],
    );

  const files = readdirSync(esrganIn(folder)).map((file) => [
    file,
    readFileSync(join(esrganIn(folder), file)),
  ]);
  const { model, output } = await readBytes(zipSync(Object.fromEntries(files)));
  const upscale = { factor: 4, enlargesFirst: false, multiple: 1 };
  const esrgan = versionOf('super-resolution', model, output, { image: [24, 24, 3], upscale });
  for (const size of [
    [32, 32],
    [80, 120],
    [240, 320],
  ])
    compare(
      `ESRGAN, from ${size.join(' x ')}`,
      esrgan,
      'auto',
      createUpscaler,
      [...size, 3],
      [96, 96, 3],
    );
}
