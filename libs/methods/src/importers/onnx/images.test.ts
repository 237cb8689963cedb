import { expect, test } from 'vitest';

import { refusal } from '../../../../../test/support/files.ts';
import { readBytes, runImported } from '../../../../../test/support/models.ts';
import { onnxFile } from '../../../../../test/support/onnx.ts';

/** On an image of one channel whose pixels count from 0. */
async function counted(file, height, width) {
  const pixels = Array.from({ length: height * width }, (_, i) => i);
  return [...runImported(await readBytes(file), [1, height, width, 1], pixels).dataSync()];
}

// As onnxruntime 1.24 gives them.
test.each([
  ['half_pixel', 4, ['02', '13', '02', '13']],
  ['half_pixel', 2, ['000111', '000111', '000011', '001111']],
  ['asymmetric', 3, ['001122', '011222', '001122', '011222']],
  ['align_corners', 3, ['00112', '01122', '00112', '01122']],
  // The middle is a tie only in float32.
  ['half_pixel', 6, ['0122345', '0123345', '0012345', '0123455']],
  ['half_pixel', 2, ['0000111', '0001111', '0000011', '0011111']],
])('with %s, the nearest of %i pixels by each nearest_mode are %j', async (grid, width, rows) => {
  const found = ['round_prefer_floor', 'round_prefer_ceil', 'floor', 'ceil'].map(async (mode) => {
    const attributes = { coordinate_transformation_mode: grid, nearest_mode: mode };
    const file = onnxFile({
      inputs: { x: [1, 1, 1, width] },
      nodes: [['Resize', ['x', '', '', 'sizes'], attributes]],
      weights: [{ name: 'sizes', type: 7, shape: [4], longs: [1, 1, 1, rows[0].length] }],
    });
    return (await counted(file, 1, width)).join('');
  });
  expect(await Promise.all(found)).toEqual(rows);
});

test.each([
  [4, [0, 1, 2, 3]],
  [5, [0, 0.75, 1.5833, 2.4167, 3.25, 4]],
])('%i pixels are resampled only if a factor of 1.2 adds to them', async (width, row) => {
  const file = onnxFile({
    inputs: { x: [1, 1, 0, 0] },
    nodes: [['Resize', ['x', '', 'scales'], { mode: 'linear' }]],
    weights: [{ name: 'scales', shape: [4], floats: [1, 1, 1, 1.2] }],
  });
  expect(await counted(file, 1, width)).toEqual(row.map((value) => expect.closeTo(value, 3)));
});

const windowed = (op, attributes, side, opset = 19) =>
  onnxFile({
    opset,
    inputs: { x: [1, 1, side, side] },
    nodes: [[op, op === 'Conv' ? ['x', 'k'] : ['x'], attributes]],
    weights: [{ name: 'k', shape: [1, 1, 1, 1], floats: [1] }],
  });
const halving = { kernel_shape: [2, 2], strides: [2, 2], ceil_mode: 1, count_include_pad: 1 };
const sparse = { kernel_shape: [1, 1], strides: [3, 3], auto_pad: 'SAME_UPPER' };

test.each([
  ['AveragePool', halving, 3, 19, [2, 3.5, 6.5, 8]],
  ['AveragePool', halving, 4, 17, [2.5, 4.5, 10.5, 12.5]],
  ['AveragePool', { ...halving, pads: [1, 1, 1, 1] }, 3, 17, [0, 0.75, 2.25, 6]],
  ['MaxPool', sparse, 5, 19, [0, 3, 15, 18]],
  ['Conv', { strides: [2, 2], dilations: [2, 2] }, 3, 19, [0, 2, 6, 8]],
])('%s with %j on a side of %i, in opset %i', async (op, attributes, side, opset, pixels) => {
  expect(await counted(windowed(op, attributes, side, opset), side, side)).toEqual(pixels);
});

test.each([
  ['a later opset', windowed('AveragePool', halving, 3, 17)],
  ['a later opset', windowed('AveragePool', halving, 0, 17)],
  ['a step of its own', windowed('AveragePool', { ...halving, pads: [1, 0, 1, 0] }, 4)],
  ['a step of its own', windowed('AveragePool', { ...halving, pads: [0, 1, 0, 1] }, 3)],
  ['explicit pads', windowed('MaxPool', sparse, 6)],
  ['explicit pads', windowed('Conv', sparse, 0)],
])('a window on which runtimes differ is refused, for %s', async (message, file) => {
  await expect(readBytes(file)).rejects.toMatchObject(refusal(message));
});
