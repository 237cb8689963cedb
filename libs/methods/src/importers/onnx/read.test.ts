import { cutsOf, tf } from '@credence/compute';
import * as fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';

import { refusal } from '../../../../../test/support/files.ts';
import { readBytes, runImported } from '../../../../../test/support/models.ts';
import { onnxFile } from '../../../../../test/support/onnx.ts';
import { largestGap } from '../../../../../test/support/tensors.ts';

const ones = (name, shape) => ({
  name,
  shape,
  floats: Array(tf.util.sizeFromShape(shape)).fill(1),
});
const longs = (name, values) => ({ name, type: 7, shape: [values.length], longs: values });
const matrix = { name: 'w', shape: [2, 2], floats: [1, 2, 3, 4] };
const product = (weight, more = {}) =>
  onnxFile({ nodes: [['MatMul', ['x', 'w']]], weights: [weight], ...more });
const image = { x: [1, 3, 8, 8] };
const onImage = (nodes, weights = [], inputs = image) => onnxFile({ nodes, weights, inputs });
const outside = (location) => ({
  name: 'w',
  shape: [2, 2],
  external: [
    { key: 'location', value: location },
    { key: 'offset', value: '4' },
  ],
});

test('any chain of reshapes and transposes moves values as it would on a tensor', async () => {
  const shapes = fc.constantFrom(
    [2, 6, 6],
    [8, 3, 3],
    [3, 4, 6],
    [2, 2, 2, 3, 3],
    [2, 3, 2, 3, 2],
    [6, 12],
    [72],
  );
  const step = shapes.chain((shape) =>
    fc.tuple(
      fc.constant(shape),
      fc.shuffledSubarray([...shape.keys()], { minLength: shape.length }),
    ),
  );
  const ends = fc.constantFrom([2, 6, 6], [8, 3, 3], [1, 6, 12], [3, 4, 6], [72]);
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { maxLength: 3 }),
      fc.constantFrom([2, 6, 6], [4, 3, 6]),
      ends,
      async (steps, from, to) => {
        const moves = [
          ...steps.map(([shape, order]) => [shape, [0, ...order.map((axis) => axis + 1)]]),
          [to, [0, 1, 2, 3].slice(0, to.length + 1)],
        ];
        const file = onnxFile({
          inputs: { x: [1, ...from] },
          weights: [
            ...moves.map(([shape], i) => longs(`s${i}`, [1, ...shape])),
            ones('k', [from[0], 1, 1, 1]),
          ],
          nodes: [
            ['Conv', ['x', 'k'], { group: from[0] }],
            ...moves.flatMap(([, perm], i) => [
              ['Reshape', [String(2 * i), `s${i}`]],
              ['Transpose', [String(2 * i + 1)], { perm }],
            ]),
          ],
        });
        const x = tf.range(0, 144).reshape([2, ...from]);
        const moved = moves.reduce(
          (last, [shape, perm]) => last.reshape([2, ...shape]).transpose(perm),
          x,
        );
        const [input, expected] = [x, moved].map((each) =>
          each.rank === 4 ? each.transpose([0, 2, 3, 1]) : each,
        );
        expect(
          runImported(await readBytes(file), input.shape, input.dataSync()).arraySync(),
        ).toEqual(expected.arraySync());
      },
    ),
    { numRuns: 60 },
  );
});

test('layers are named after their modules, and a classifier ends in a plain dense layer', async () => {
  const { model, output, ...rest } = await readBytes(
    onImage(
      [
        ['Conv', ['x', 'k'], {}, '/layer4/layer4.1/conv/Conv'],
        ['Relu', ['0'], {}, '/layer4/layer4.1/conv/bias/Relu'],
        ['Relu', ['1'], {}, '/layer4/layer4.1/relu/Relu'],
        ['Conv', ['2', 'stem.weight'], {}, 'Conv_7'],
        ['Relu', ['3'], {}, 'x'],
        ['Flatten', ['4'], {}, 'ü 1'],
        ['Gemm', ['5', 'w', 'b'], {}, '/fc/Gemm'],
        ['LogSoftmax', ['6']],
      ],
      [
        ones('k', [2, 3, 5, 5]),
        ones('stem.weight', [2, 2, 3, 3]),
        ones('w', [8, 2]),
        ones('b', [2]),
      ],
    ),
  );
  expect(rest).toEqual({ format: 'onnx', inputShape: [8, 8, 3], endsIn: 'softmax' });
  expect(cutsOf(model.network, [output]).join(' ')).toBe(
    'x layer4.1.conv.conv layer4.1.conv_bias layer4.1.relu stem x_1 _1 fc',
  );
  expect(model.network.layers.at(-1)).toMatchObject({ kind: 'dense', inputs: 8, units: 2 });
});

test('an upscaler that was exported at one size holds no size', async () => {
  const read = await readBytes(
    onImage(
      [
        ['Conv', ['x', 'k']],
        ['Reshape', ['0', 'blocks']],
        ['Transpose', ['1'], { perm: [0, 1, 4, 2, 5, 3] }],
        ['Reshape', ['2', 'large']],
        ['Resize', ['3', '', '', 'larger']],
      ],
      [
        ones('k', [12, 3, 1, 1]),
        longs('blocks', [1, 3, 2, 2, 8, 8]),
        longs('large', [1, 3, 16, 16]),
        longs('larger', [1, 3, 32, 32]),
      ],
    ),
  );
  expect(read.model.network.layers.map(({ kind }) => kind).join(' ')).toBe(
    'conv depthToSpace concat depthToSpace',
  );
  expect(runImported(read, [2, 3, 5, 3], new Float32Array(90)).shape).toEqual([2, 12, 20, 3]);
});

test.each([
  [
    [0, 3, 0, 0],
    [null, null, 3],
  ],
  [
    [0, 0, 0, 3],
    [null, null, 3],
  ],
  [
    [4, 9, 7, 1],
    [9, 7, 1],
  ],
  [
    [1, 16, 9, 7],
    [9, 7, 16],
  ],
])('an input of %j has rows of %j', async (x, row) => {
  expect((await readBytes(onImage([['Relu', ['x']]], [], { x }))).inputShape).toEqual(row);
});

test('a batch size is no part of the network, and weights may be listed as inputs', async () => {
  const file = onnxFile({
    inputs: { x: [4, 2], w: [2, 2] },
    nodes: [
      ['Reshape', ['x', 'rows']],
      ['MatMul', ['0', 'w']],
    ],
    weights: [matrix, longs('rows', [4, -1])],
  });
  expect(runImported(await readBytes(file), [1, 2], [1, 10]).arraySync()).toEqual([[31, 42]]);
});

const vector = (nodes, weights = []) => onnxFile({ nodes, weights });
const number = (name, value) => ({ name, shape: [1], floats: [value] });

test.each([
  [
    'a batch of one that is squeezed away and put back',
    vector(
      [
        ['Squeeze', ['x']],
        ['MatMul', ['0', 'w']],
        ['Relu', ['1']],
        ['Unsqueeze', ['2', 'first']],
        ['Softmax', ['3'], { axis: 1 }],
      ],
      [matrix, longs('first', [0])],
    ),
    [2, 0],
    [1 / (1 + Math.exp(2)), 1 / (1 + Math.exp(-2))],
  ],
  [
    'the shape of a squeezed vector',
    vector(
      [
        ['Squeeze', ['x', 'first']],
        ['Shape', ['0']],
        ['Gather', ['1', 'first']],
        ['Cast', ['2'], { to: 1 }],
        ['Div', ['0', '3']],
      ],
      [longs('first', [0])],
    ),
    [2, 6],
    [1, 3],
  ],
  [
    'a batch of any size that a squeeze leaves',
    onnxFile({
      inputs: { x: [0, 2] },
      nodes: [
        ['ReduceSum', ['x', 'second']],
        ['Squeeze', ['0']],
        ['Unsqueeze', ['1', 'second']],
      ],
      weights: [longs('second', [1])],
    }),
    [2, 6],
    [8],
  ],
])('%s is read as the standard says', async (_, file, input, output) => {
  const found = runImported(await readBytes(file), [1, 2], input).dataSync();
  expect([...found]).toEqual(output.map((value) => expect.closeTo(value, 5)));
});

test.each([
  [6, [-2, -3, -2, -3]],
  [7, [-2, -2, -3, -3]],
])("in opset %i, PRelu's slopes lie along the channels or else the width", async (opset, row) => {
  const file = onnxFile({
    opset,
    inputs: { x: [1, 2, 2, 2] },
    nodes: [['PRelu', ['x', 'slopes']]],
    weights: [{ name: 'slopes', shape: [2], floats: [2, 3] }],
  });
  const found = runImported(await readBytes(file), [1, 2, 2, 2], Array(8).fill(-1));
  expect([...found.dataSync()]).toEqual([...row, ...row]);
});

test('external weights are found beside the model in a zip, and nowhere else', async () => {
  const data = new Uint8Array(Float32Array.of(9, 1, 2, 3, 4).buffer);
  const zipped = (location, bytes = data) =>
    readBytes(zipSync({ 'a/m.onnx': product(outside(location)), 'a/m.data': bytes }));
  expect(
    largestGap(runImported(await zipped('./m.data'), [1, 2], [1, 10]).dataSync(), [31, 42]),
  ).toBe(0);
  await expect(zipped('m.data', data.subarray(4))).rejects.toThrow('the weights "w" are cut short');
  await expect(zipped(import.meta.filename)).rejects.toThrow('which did not come with it');
  await expect(readBytes(product(outside('file')))).rejects.toThrow(
    '"file", which did not come with it',
  );
});

test.each([
  [
    'operators that are not supported: "Floor", "LSTM", "constructor".',
    onImage([
      ['LSTM', ['x']],
      ['Floor', ['0']],
      ['constructor', ['1']],
      ['LSTM', ['2']],
    ]),
  ],
  [
    'The Relu node "r" cannot be imported: its attribute "leak" is not supported.',
    onImage([['Relu', ['x'], { leak: 1 }, 'r']]),
  ],
  ['mode "wrap" is not supported', onImage([['Pad', ['x'], { mode: 'wrap' }]])],
  [
    'dilations are not supported',
    onImage([['MaxPool', ['x'], { kernel_shape: [2, 2], dilations: [2, 2] }]]),
  ],
  ['Call model.eval() first', onImage([['BatchNormalization', ['x'], { training_mode: 1 }]])],
  ['works across the batch axis', onImage([['Softmax', ['x'], { axis: 0 }]])],
  ['works across the batch axis', onImage([['Reshape', ['x', 's']]], [longs('s', [3, -1])])],
  ['works across the batch axis', onImage([['ReduceMean', ['x']]])],
  [
    'element type 16 is not supported',
    vector(
      [
        ['Cast', ['half'], { to: 16 }],
        ['Add', ['x', '0']],
      ],
      [number('half', 0.5)],
    ),
  ],
  ['rounds to whole numbers', onImage([['Cast', ['x'], { to: 7 }]])],
  [
    'do not fit rows of shape [8, 8, 3]',
    onImage([['Conv', ['x', 'k']]], [ones('k', [2, 2, 1, 1])]),
  ],
  [
    'its bias does not fit its weights',
    onImage([['Conv', ['x', 'k', 'b']]], [ones('k', [2, 3, 3, 3]), ones('b', [3])]),
  ],
  [
    'export it with a fixed height and width',
    onImage(
      [
        ['Relu', ['x']],
        ['Flatten', ['0']],
        ['MatMul', ['1', 'w']],
      ],
      [matrix],
      { x: [0, 3, 0, 0] },
    ),
  ],
  [
    'export it with a fixed height and width',
    onImage(
      [
        ['Size', ['x']],
        ['Cast', ['0'], { to: 1 }],
        ['Div', ['x', '1']],
      ],
      [],
      { x: [0, 3, 0, 0] },
    ),
  ],
  ['has 2 inputs ("x", "mask")', product(matrix, { inputs: { x: [1, 2], mask: [1, 2] } })],
  ['has 2 outputs ("0", "x")', product(matrix, { outputs: ['0', 'x'] })],
  ['has the shape [batch]', product(matrix, { inputs: { x: [2] } })],
  ['has the shape [batch, ?]', product(matrix, { inputs: { x: [0, 0] } })],
  ['weights that are not finite', product({ ...matrix, floats: [1, 2, NaN, 4] })],
  ['past the limit of 300,000,000 weights', product({ name: 'w', shape: [2, 2 ** 28] })],
  [
    'past the limit of 300,000,000 weights',
    onImage(
      [
        ['ConstantOfShape', ['s']],
        ['Add', ['x', '0']],
      ],
      [longs('s', [2 ** 20, 2 ** 20])],
    ),
  ],
])('refuses with: %s', async (message, file) => {
  await expect(readBytes(file)).rejects.toMatchObject(refusal(message));
});
