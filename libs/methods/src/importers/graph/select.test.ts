import { cutsOf, eager, interpret, tf, toTensor } from '@credence/compute';
import { traced } from '@credence/compute/native';
import { expect, test } from 'vitest';

import { readBytes, runImported } from '../../../../../test/support/models.ts';
import { onnxFile } from '../../../../../test/support/onnx.ts';

const weights = [
  { name: 'zero', shape: [], floats: [0] },
  { name: 'list', shape: [3], floats: [7, 8, 9] },
  { name: 'second', type: 7, shape: [1], longs: [1] },
];
const read = (nodes, x = [0, 3]) => readBytes(onnxFile({ inputs: { x }, nodes, weights }));
const near = (values) => values.map((value) => expect.closeTo(value, 5));
const positive = ['Greater', ['x', 'zero']];

test.each([
  {
    name: 'a logarithm of what is not positive',
    nodes: [positive, ['Log', ['x']], ['Where', ['0', '1', 'x']]],
    input: [-1, 0, 2],
    output: [-1, 0, Math.LN2],
    slopes: [1, 1, 0.5],
  },
  {
    name: 'an overflow',
    nodes: [positive, ['Exp', ['x']], ['Where', ['0', 'x', '1']]],
    input: [100, 0, 1],
    output: [100, 1, 1],
    slopes: [1, 1, 1],
  },
  {
    name: 'a quotient, against constants',
    nodes: [positive, ['Sqrt', ['x']], ['Div', ['x', '1']], ['Where', ['0', '2', 'list']]],
    input: [-1, 0, 4],
    output: [7, 8, 2],
    slopes: [0, 0, 0.25],
  },
  {
    name: 'a branch that is broadcast',
    nodes: [
      positive,
      ['ReduceSum', ['x', 'second']],
      ['Neg', ['1']],
      ['Sqrt', ['2']],
      ['Where', ['0', 'x', '3']],
    ],
    input: [1, 2, 3, -6, 1, 1],
    output: [1, 2, 3, 2, 1, 1],
    slopes: [1, 1, 1, -0.25, 0.75, 0.75],
  },
])('Where keeps $name out of its value and gradient', async ({ nodes, input, output, slopes }) => {
  const imported = await read(nodes);
  const { model } = imported;
  const x = tf.tensor(input, [input.length / 3, 3]);
  expect([...runImported(imported, x.shape, input).dataSync()]).toEqual(near(output));

  const tensors = Object.entries(model.weights).map(([name, array]) => [name, toTensor(array)]);
  const forward = interpret(model.network, Object.fromEntries(tensors));
  const slope = tf.grad((each) => tf.sum(forward(each)(imported.output)));
  for (const executor of [eager, traced]) {
    using gradient = executor.compile(([each]) => [slope(each)], [tf.onesLike(x)]);
    expect([...gradient.run([x])[0].dataSync()]).toEqual(near(slopes));
  }
});

test('a Where on an image keeps its axes, and the cuts before it', async () => {
  const imported = await read(
    [
      ['Neg', ['x'], {}, 'before'],
      ['Greater', ['0', 'zero']],
      ['Sqrt', ['0']],
      ['Where', ['1', '2', 'list'], {}, 'where'],
    ],
    [1, 2, 2, 3],
  );
  expect(cutsOf(imported.model.network, [imported.output])).toContain('before');
  const found = runImported(imported, [1, 2, 3, 2], [-4, 1, 1, -9, 1, 1, 1, 1, 1, 1, -1, 1]);
  expect([...found.dataSync()]).toEqual(near([2, 7, 8, 3, 9, 9, 7, 7, 8, 8, 1, 9]));
});
