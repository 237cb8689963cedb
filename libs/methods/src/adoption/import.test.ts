import { eager, interpret, scope, tf, toTensor, toTensors } from '@credence/compute';
import { parseImportOptions } from '@credence/contracts';
import { openDatabase, readSamples } from '@credence/data';
import { afterAll, describe, expect, test } from 'vitest';

import { ingest, refusal, zip } from '../../../../test/support/files.ts';
import { bars } from '../../../../test/support/images.ts';
import { patients } from '../../../../test/support/tables.ts';
import { adapt } from './import-bundle.ts';

const db = await openDatabase();
afterAll(() => db[Symbol.dispose]());

const table = await ingest(patients(100), { label: 'state' });
const amounts = await ingest(patients(100), { label: 'sugar' });
const codes = await ingest(
  [
    'x,code',
    ...Array.from({ length: 60 }, (_, i) => `${i % 7},${['07', 'true', 'a b'][i % 3]}`),
  ].join('\n'),
  { label: 'code' },
);
const pictures = await ingest(zip(await bars(20)));
const photos = await ingest(zip(await bars(20, { kinds: ['both'] })), { task: 'super-resolution' });

/** A network of layers in a row, whose kernels are given. */
function chain(inputShape, layers, endsIn = null) {
  const weights = {};
  const linked = layers.map(({ kernel, ...layer }, i) => {
    if (kernel) {
      const { inputs, units } = layer;
      const shape = layer.kind === 'dense' ? [inputs, units] : [1, 1, inputs, units];
      weights[`l${i}.kernel`] = {
        shape,
        values: Float32Array.from({ length: inputs * units }, (_, at) =>
          kernel(Math.floor(at / units), at % units),
        ),
      };
      weights[`l${i}.bias`] = { shape: [units], values: new Float32Array(units) };
    }
    return { name: `l${i}`, input: i === 0 ? 'x' : `l${i - 1}`, ...layer };
  });
  return {
    model: { network: { input: 'x', layers: linked }, weights },
    output: linked.at(-1).name,
    inputShape,
    endsIn,
  };
}
const dense = (inputs, units, kernel = (i, j) => Number(i === j)) => ({
  kind: 'dense',
  inputs,
  units,
  kernel,
});
const conv = (inputs, units, kernel = (i, j) => Number(i === j % inputs)) => ({
  kind: 'conv',
  size: 1,
  stride: 1,
  inputs,
  units,
  kernel,
});
const pool = { kind: 'globalAveragePool' };
const double = { kind: 'depthToSpace', size: 2 };

const adapted = (read, dataset, options = {}) =>
  adapt({ db, executor: eager }, read, { dataset, options: parseImportOptions(options), ood: [] });

function answer({ model, output }, values, shape = [values.length]) {
  using _tensors = scope();
  const x = toTensor({ values: Float32Array.from(values), shape: [1, ...shape] });
  return Array.from(
    tf.clone(interpret(model.network, toTensors(model.weights))(x)(output)).dataSync(),
    (value) => Number(value.toFixed(4)),
  );
}

describe('a table model', () => {
  test('reads its columns as they are, one-hot ones too, with the mean for a missing number', async () => {
    const { reading, model } = await adapted(chain([3], [dense(3, 2)]), table, {
      columns: 'ward_south,Pressure,age',
    });
    const other = await ingest('age,pressure,ward\n9000,,south\n-3,7,north\n1,2,east');
    const { inputs } = await readSamples(db, other, reading.preprocessing);
    const rows = [0, 3, 6]
      .map((at) => Array.from(inputs.values.subarray(at, at + 3)))
      .toSorted((a, b) => a[2] - b[2]);
    const { mean } = reading.preprocessing.features[1];
    expect(mean).toBeGreaterThan(100);
    expect(rows).toEqual([
      [0, 7, -3],
      [0, 2, 1],
      [1, Math.fround(mean), 9000],
    ]);
    expect(model.network.layers).toHaveLength(1);
  });

  test('is given (value x scale - mean) / std', async () => {
    const options = { columns: 'age,sugar', scale: '2', mean: '10,4', std: '5' };
    expect(answer(await adapted(chain([2], [dense(2, 2)]), table, options), [30, 7])).toEqual([
      10, 2,
    ]);
  });

  test("has its outputs put in the dataset's order, by names that stay text", async () => {
    const made = await adapted(chain([1], [dense(1, 3, (_, j) => j + 1)]), codes, {
      classes: 'true,07,"a b"',
    });
    expect(made.reading.classes).toEqual(['07', 'a b', 'true']);
    expect(answer(made, [1])).toEqual([2, 3, 1]);
  });

  test('keeps the outputs of classes that the dataset lacks, so that they can be wrong', async () => {
    const made = await adapted(chain([1], [dense(1, 3, (_, j) => j + 1)]), table, {
      columns: 'age',
      classes: 'away,Well,ill',
    });
    expect(made.reading.classes).toEqual(['ill', 'well', 'away']);
    expect(answer(made, [1])).toEqual([3, 2, 1]);
  });

  test.each([
    ['', [0, 3]],
    ['well,ill', [3, 0]],
  ])('with one output and classes %j speaks for the second', async (classes, logits) => {
    expect(
      answer(
        await adapted(chain([1], [dense(1, 1)], 'sigmoid'), table, { columns: 'age', classes }),
        [3],
      ),
    ).toEqual(logits);
  });

  test("keeps a regressor's last sigmoid, and undoes the label's scaling", async () => {
    const options = { columns: 'age', labelMean: 100, labelStd: 8 };
    expect(
      answer(await adapted(chain([1], [dense(1, 1)], 'sigmoid'), amounts, options), [0]),
    ).toEqual([104]);
  });
});

describe('an image model', () => {
  test.each([
    [[8, 6, 3], [pool, dense(3, 2)], {}, [8, 6, 3]],
    [[null, null, 3], [pool, dense(3, 2)], {}, [12, 12, 3]],
    [[null, null, 3], [pool, dense(3, 2)], { size: '20' }, [20, 20, 3]],
    [[5, 4], [{ kind: 'flatten' }, dense(20, 2)], {}, [5, 4, 1]],
    [[144], [dense(144, 2)], {}, [12, 12, 1]],
    [[48], [dense(48, 2)], {}, [4, 4, 3]],
    [[15], [dense(15, 2)], { size: '3,5' }, [3, 5, 1]],
  ])('with input %j reads images in its own shape', async (input, layers, options, image) => {
    expect(
      (await adapted(chain(input, layers), pictures, options)).reading.preprocessing.image,
    ).toEqual(image);
  });

  test.each([
    ['onnx', [0, 3]],
    ['keras', [0, 1]],
  ])(
    'from %s reads a flat row of colour pixels in the order of its framework',
    async (format, first) => {
      const made = await adapted({ ...chain([12], [dense(12, 2)]), format }, pictures, {
        size: '2',
      });
      expect(answer(made, [...Array(12).keys()], [2, 2, 3])).toEqual(first);
    },
  );

  test('may read blue first, with its means in that order', async () => {
    const made = await adapted(chain([1, 1, 3], [pool, dense(3, 2)]), pictures, {
      channels: 'bgr',
      scale: 10,
      mean: '1,2,3',
    });
    expect(answer(made, [0.1, 0.5, 0.9], [1, 1, 3])).toEqual([8, 3]);
  });

  test('that enlarges is measured, and gives pixels back in [0, 1]', async () => {
    const options = { channels: 'bgr', scale: 255, mean: '1,20,300', std: '4,5,6' };
    const made = await adapted(chain([null, null, 3], [conv(3, 12), double]), photos, options);
    expect(made.reading.preprocessing).toMatchObject({
      image: [24, 24, 3],
      upscale: { factor: 2, enlargesFirst: false, multiple: 1 },
    });
    expect(answer(made, [0.1, 0.5, 0.9], [1, 1, 3]).slice(0, 3)).toEqual([0.1, 0.5, 0.9]);
  });

  test('that keeps the size is given enlarged images, with sides that its halvings divide', async () => {
    const halve = { kind: 'maxPool', size: 2, stride: 2 };
    const read = chain([32, 32, 1], [halve, halve, conv(1, 16), double, double]);
    expect((await adapted(read, photos, { factor: 5 })).reading.preprocessing).toMatchObject({
      image: [100, 100, 1],
      upscale: { factor: 5, enlargesFirst: true, multiple: 4 },
    });
  });
});

test.each([
  [
    'The model has 3 outputs, but table@1 has 2 classes: "ill", "well"',
    chain([1], [dense(1, 3)]),
    table,
    { columns: 'age' },
  ],
  ['The model has 1 output, but table@1 has 3 classes', chain([1], [dense(1, 1)]), codes, {}],
  ['reads 2 inputs, but the features of table@1 are 1: "x"', chain([2], [dense(2, 3)]), codes, {}],
  [
    'holds a table, but the model reads images or sequences of 4 x 4 x 1',
    chain([4, 4, 1], [pool]),
    codes,
    {},
  ],
  [
    'holds images of 12 x 12 x 1, but the model reads a row of 7 numbers',
    chain([7], [dense(7, 2)]),
    pictures,
    {},
  ],
  ['1 or 3 channels, but the model reads 4 x 4 x 2', chain([4, 4, 2], [pool]), pictures, {}],
  [
    'size is 9 x 9, but the model reads only 4 x 4 x 1',
    chain([4, 4, 1], [pool]),
    pictures,
    { size: 9 },
  ],
  [
    'fails on an input of 12 x 12 x 1',
    chain([null, null, 1], [{ kind: 'flatten' }, dense(9, 2)]),
    pictures,
    {},
  ],
  [
    'is for classification, but the model gives an image of 4 x 4 x 2',
    chain([4, 4, 1], [conv(1, 2)]),
    pictures,
    {},
  ],
  [
    'is for regression, which takes one number, but the model gives 2 outputs',
    chain([1], [dense(1, 2)]),
    amounts,
    { columns: 'age' },
  ],
  [
    'is for super-resolution, but the model, whose input is 4 x 4 x 3, turns',
    chain([4, 4, 3], [pool]),
    photos,
    {},
  ],
  [
    'factor is 4, but the model itself enlarges 2 times',
    chain([4, 4, 1], [conv(1, 4), double]),
    photos,
    { factor: 4 },
  ],
])('refused: %s', async (message, read, dataset, options) => {
  await expect(adapted(read, dataset, options)).rejects.toMatchObject(refusal(message));
});
