import { spread, type FloatArray, type ImportOptions } from '@credence/contracts';

import type { Link } from './chain.ts';

// Each gives no layer where it would change nothing.

const array = (values: number[], shape = [values.length]): FloatArray => ({
  shape,
  values: Float32Array.from(values),
});

export function affine(name: string, scale: number[], offset: number[]): Link[] {
  if (scale.every((each) => each === 1) && offset.every((each) => each === 0)) return [];
  const weights = { scale: array(scale), offset: array(offset) };
  return [{ layer: { kind: 'affine', name, units: scale.length }, weights }];
}

export const reshape = (name: string, from: number[], shape: number[]): Link[] =>
  String(from) === String(shape) ? [] : [{ layer: { kind: 'reshape', name, shape } }];

export const PLANES: Link = {
  layer: { kind: 'transpose', name: 'input/planes', order: [2, 0, 1] },
};

/** [inputs, units], which sends input i to unit `order[i]`. */
const selection = (order: number[], units: number): number[] =>
  order.flatMap((to) => Array.from({ length: units }, (_, unit) => Number(unit === to)));

/** Moves value i to place `order[i]` of `units`. Any other place gets 0. */
export function reorder(name: string, order: number[], units: number): Link[] {
  const inputs = order.length;
  if (inputs === units && order.every((to, i) => to === i)) return [];
  const kernel = array(selection(order, units), [inputs, units]);
  const bias = { shape: [units], values: new Float32Array(units) };
  return [{ layer: { kind: 'dense', name, inputs, units }, weights: { kernel, bias } }];
}

function swapColours(name: string, { channels }: ImportOptions, units: number): Link[] {
  if (channels === 'rgb' || units === 1) return [];
  const kernel = array(selection([2, 1, 0], units), [1, 1, units, units]);
  return [
    {
      layer: { kind: 'conv', name, size: 1, stride: 1, inputs: units, units },
      weights: { kernel },
    },
  ];
}

/** From a dataset's values to the model's, and back: (value x scale - mean) / std. */
export function normalisation(
  options: ImportOptions,
  units: number,
  unit: 'channel' | 'column',
): Record<'apply' | 'undo', Link[]> {
  const { scale } = options;
  const [mean, std] = [spread(options, 'mean', units, unit), spread(options, 'std', units, unit)];
  return {
    apply: [
      ...swapColours('input/bgr', options, units),
      ...affine(
        'input/normalised',
        std.map((each) => scale / each),
        mean.map((each, i) => -each / std[i]!),
      ),
    ],
    undo: [
      ...affine(
        'output/pixels',
        std.map((each) => each / scale),
        mean.map((each) => each / scale),
      ),
      ...swapColours('output/rgb', options, units),
    ],
  };
}
