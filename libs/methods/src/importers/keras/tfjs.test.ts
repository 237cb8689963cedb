import { tf } from '@credence/compute';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';

import { refusal } from '../../../../../test/support/files.ts';
import { readBytes, runImported } from '../../../../../test/support/models.ts';
import { largestGap } from '../../../../../test/support/tensors.ts';

const zipped = (json, shards) =>
  zipSync({ 'web/model.json': strToU8(JSON.stringify(json)), web: shards });

/** A model of these layers, whose only weights are a kernel of four bytes. */
const handMade = (layers, shards = { bin: Uint8Array.of(0, 1, 2, 3) }) =>
  zipped(
    {
      modelTopology: {
        class_name: 'Sequential',
        config: layers.map(([class_name, config], i) => ({
          class_name,
          config: { name: `l${i}`, batch_input_shape: [null, null, null, 1], ...config },
        })),
      },
      weightsManifest: [
        {
          paths: ['bin'],
          weights: [
            {
              name: 'l0/kernel',
              shape: [1, 1, 1, 4],
              dtype: 'float32',
              quantization: { dtype: 'uint8', scale: 2, min: -1 },
            },
          ],
        },
      ],
    },
    shards,
  );
const conv = ['Conv2D', { use_bias: false }];

test('a model that TensorFlow.js saved, in two shards, predicts as it does there', async () => {
  const { layers } = tf;
  const input = tf.input({ shape: [6, 6, 2] });
  const inner = layers
    .conv2d({ filters: 2, kernelSize: 3, padding: 'same', activation: 'hardSigmoid' })
    .apply(input);
  const original = tf.sequential({
    layers: [
      tf.model({ inputs: input, outputs: layers.add().apply([input, inner]) }),
      layers.batchNormalization(),
      layers.upSampling2d({ interpolation: 'bilinear' }),
      layers.depthwiseConv2d({ kernelSize: 3, strides: 2 }),
      layers.depthwiseConv2d({ kernelSize: 2, dilationRate: 2, padding: 'same' }),
      layers.reLU({ maxValue: 0.5 }),
      layers.flatten(),
      layers.dense({ units: 3, activation: 'softmax', name: 'scores' }),
    ],
  });
  original.setWeights(
    original
      .getWeights()
      .map(({ shape }, seed) =>
        tf.randomUniform(shape, shape.length > 1 ? -0.5 : 0.1, 0.5, 'float32', seed + 1),
      ),
  );
  let file;
  await original.save(
    tf.io.withSaveHandler(async ({ modelTopology, weightSpecs, weightData }) => {
      const bytes = new Uint8Array(weightData);
      const weightsManifest = [{ paths: ['a', 'b'], weights: weightSpecs }];
      file = zipped(
        { modelTopology, weightsManifest },
        { a: bytes.slice(0, 101), b: bytes.slice(101) },
      );
    }),
  );
  const read = await readBytes(file);
  const x = tf.randomNormal([3, 6, 6, 2], 0, 1, 'float32', 1);
  expect(read).toMatchObject({
    format: 'tfjs',
    inputShape: [6, 6, 2],
    output: 'scores',
    endsIn: 'softmax',
  });
  expect(
    largestGap(runImported(read, x.shape, x.dataSync()).dataSync(), original.predict(x).dataSync()),
  ).toBeLessThan(1e-5);
});

test("reads quantised weights, and UpscalerJS's own layers", async () => {
  const read = await readBytes(
    handMade([conv, ['MultiplyBeta', { beta: 0.5 }], ['PixelShuffle2x', { scale: 2 }]]),
  );
  expect(read.inputShape).toEqual([null, null, 1]);
  expect(runImported(read, [1, 1, 2, 1], [2, 4]).squeeze().arraySync()).toEqual([
    [-1, 1, -2, 2],
    [3, 5, 6, 10],
  ]);
});

test.each([
  [
    'not supported: "LSTM", "Lambda", "activation mine". No code in a model file is run',
    handMade([['Lambda'], ['Activation', { activation: 'mine' }], ['LSTM']]),
  ],
  [
    'The ReLU layer "l1" cannot be imported: threshold 1 is not supported.',
    handMade([conv, ['ReLU', { threshold: 1 }]]),
  ],
  [
    'its attribute "lora_rank" is not supported',
    handMade([['Conv2D', { use_bias: false, lora_rank: 2 }]]),
  ],
  [
    'data_format "channels_first" is not supported',
    handMade([['Conv2D', { data_format: 'channels_first' }]]),
  ],
  ['the file lacks its weights "bias"', handMade([['Conv2D']])],
  ['keeps weights in "bin", which did not come with it', handMade([conv], {})],
  ['its weights take 4 bytes, and its shards hold 3', handMade([conv], { bin: new Uint8Array(3) })],
  ['is a TensorFlow.js graph model', JSON.stringify({ modelTopology: { node: [] } })],
  ['it lacks the modelTopology', '{}'],
])('refuses with: %s', async (message, file) => {
  await expect(readBytes(file)).rejects.toMatchObject(refusal(message));
});
