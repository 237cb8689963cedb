import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { unzipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';

import { zip } from './support/files.ts';
import { bars } from './support/images.ts';
import { Sandbox } from './support/platform.ts';
import { patients } from './support/tables.ts';

const box = new Sandbox();
afterAll(() => box[Symbol.asyncDispose]());
await box.start();

const json = (line: string) => box.json(...line.split(' '));
const valueOf = ({ metrics }, wanted) => metrics.find(({ name }) => name === wanted).value;

/** Saves Keras layers in a row as TensorFlow.js does. Each is a class, its settings, and any kernel's shape and values. */
function saveModel(folder, input, layers) {
  const kernels = layers.flatMap(([, { name }, shape]) =>
    shape ? { name: `${name}/kernel`, shape, dtype: 'float32' } : [],
  );
  const described = layers.map(([kind, config, shape], i) => ({
    class_name: kind,
    config: {
      ...(shape && { use_bias: false }),
      ...config,
      ...(i === 0 && { batch_input_shape: [null, ...input] }),
    },
  }));
  mkdirSync(join(box.folder, folder));
  box.write(
    `${folder}/model.json`,
    JSON.stringify({
      format: 'layers-model',
      modelTopology: { class_name: 'Sequential', config: { name: folder, layers: described } },
      weightsManifest: [{ paths: ['weights.bin'], weights: kernels }],
    }),
  );
  writeFileSync(
    join(box.folder, folder, 'weights.bin'),
    Float32Array.from(layers.flatMap((layer) => layer[3] ?? [])),
  );
}

box.write('patients.csv', patients(600));

test('an imported classifier gains CUPID at the best of several depths, and predicts as before', async () => {
  await json('dataset add patients patients.csv --label state');
  // It says "ill" second, and the more so the higher the sugar.
  saveModel(
    'theirs',
    [2],
    [
      ['Dense', { name: 'first', units: 2, activation: 'relu' }, [2, 2], [1, -1, 0.5, -0.5]],
      ['Dense', { name: 'second', units: 2, activation: 'relu' }, [2, 2], [1, 0, 0, 1]],
      ['Dense', { name: 'last', units: 2, activation: 'softmax' }, [2, 2], [0, 2, 2, 0]],
    ],
  );
  const command =
    'model import risk theirs --dataset patients --set columns=sugar,age --set mean=6.2,52 --set std=1,10';
  const base = await json(`${command} --set classes=well,ill`);
  expect(base).toMatchObject({ version: 'risk@1', conditional: true });
  expect(valueOf(base, 'accuracy')).toBeGreaterThan(0.75);

  const swept = await json(
    'train patients --model risk --method cupid --base risk@1 --set layer=all --set epochs=3',
  );
  expect(valueOf(swept, 'nll')).toBe(valueOf(base, 'nll'));
  expect(swept.depths).toHaveLength(2);
  expect(base.cuts).toEqual(
    expect.arrayContaining(swept.depths.map(({ layer, shape }) => ({ name: layer, shape }))),
  );
  expect(await json('model show risk')).toMatchObject({
    base: 'risk@1',
    conditional: true,
    options: { layer: swept.depths.find(({ chosen }) => chosen).layer },
  });
  const { data } = await box.json('query', `{ run(id: "${swept.run}") { history { epoch } } }`);
  expect(data.run.history.map(({ epoch }) => epoch)).toEqual([1, 2, 3, 4, 5, 6]);

  const backward = await box.run(...command.split(' '));
  expect(backward.stdout).toContain('Layers, for --set layer=NAME');
  expect(backward.stderr).toMatch(/warning: risk@3: .*classes in another order/);
});

test('a regression needs no method, and shows its own metrics', async () => {
  await json('dataset add ages patients.csv --label age');
  const { stdout } = await box.run('train', 'ages', '--model', 'age', '--set', 'epochs=10');
  // The ages have a standard deviation of 11.
  expect(Number(/rmse ↓ +([\d.]+)/.exec(stdout)[1])).toBeLessThan(7);
  expect(stdout).not.toMatch(/accuracy|Not measured/);
});

test("an imported upscaler's maps can be saved", async () => {
  writeFileSync(join(box.folder, 'photos.zip'), zip(await bars(20, { side: 48, kinds: ['both'] })));
  await json('dataset add photos photos.zip --task super-resolution');
  saveModel(
    'doubler',
    [null, null, 1],
    [
      [
        'Conv2D',
        { name: 'copy', filters: 1, kernel_size: [1, 1], strides: [1, 1], padding: 'same' },
        [1, 1, 1, 1],
        [1],
      ],
      ['UpSampling2D', { name: 'double', size: [2, 2] }],
    ],
  );
  await json('model import sharp doubler/model.json --dataset photos --set scale=255');
  const measured = await json(
    'evaluate sharp photos --split all --maps maps.npz --out rows.parquet',
  );
  expect(measured.rows).toBe(20);
  expect(valueOf(measured, 'psnr')).toBeGreaterThan(18);
  const saved = (name) => readFileSync(join(box.folder, name));
  expect(Object.keys(unzipSync(saved('maps.npz')))).toContainEqual(
    expect.stringContaining('score_variance'),
  );
  expect(saved('rows.parquet').toString('latin1', 0, 4)).toBe('PAR1');
});
