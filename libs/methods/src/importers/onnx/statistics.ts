import { add, batchNorm, map, multiply, power, reduce, standardise } from '../graph/arithmetic.ts';
import { filled, range, type Constant } from '../graph/arrays.ts';
import type { Value } from '../graph/graph.ts';
import { inOrder, reshape } from '../graph/layout.ts';
import { dense } from '../graph/products.ts';
import { shapeOf } from '../graph/views.ts';
import { refuse } from '../refusals.ts';
import { mixesRows, type Call, type Operators } from './call.ts';

/** The axes of a row after its channels. */
const placesOf = ({ axes }: Value): number[] => range(axes.length - 1, 1);

const reducing =
  (fn: (x: Value, axes: number[]) => Value) =>
  (call: Call): Value => {
    const { x, attributes } = call;
    const keeps = attributes.get('keepdims', 1);
    const skipsWithout = attributes.get('noop_with_empty_axes', 0);
    const axes = (call.list(1, 'axes') ?? []).map((axis) => call.rowAxis(axis));
    if (axes.length === 0 && !skipsWithout) mixesRows();
    const result = fn(x, axes);
    return keeps
      ? result
      : reshape(
          result,
          shapeOf(x).filter((_, axis) => !axes.includes(axis)),
        );
  };

export const STATISTICS_OPERATORS: Operators = {
  GlobalAveragePool: ({ x }) => reduce(x, 'mean', placesOf(x)),
  GlobalMaxPool: ({ x }) => reduce(x, 'max', placesOf(x)),
  ReduceMean: reducing((x, axes) => reduce(x, 'mean', axes)),
  ReduceSum: reducing((x, axes) => reduce(x, 'sum', axes)),
  ReduceMax: reducing((x, axes) => reduce(x, 'max', axes)),
  ReduceL2: reducing((x, axes) => map(reduce(map(x, 'square'), 'sum', axes), 'sqrt')),
  ReduceSumSquare: reducing((x, axes) => reduce(map(x, 'square'), 'sum', axes)),

  BatchNormalization(call) {
    const { x, attributes } = call;
    attributes.ignore(/^(momentum|is_test|consumed_inputs)$/);
    attributes.oneOf('spatial', 1);
    if (attributes.get('training_mode', 0) || call.outputs > 1)
      refuse('it was exported in training mode. Call model.eval() first');
    const [scale, offset, mean, variance] = [1, 2, 3, 4].map((i) => call.byChannel(i)) as [
      Constant,
      Constant,
      Constant,
      Constant,
    ];
    return batchNorm(x, { scale, offset, mean, variance }, attributes.get('epsilon', 1e-5));
  },
  InstanceNormalization(call) {
    const standard = standardise(call.x, placesOf(call.x), call.attributes.get('epsilon', 1e-5));
    return add(multiply(standard, call.byChannel(1)), call.byChannel(2));
  },
  LayerNormalization(call) {
    const { x, attributes } = call;
    attributes.ignore(/^stash_type$/);
    const first = call.rowAxis(attributes.get('axis', -1));
    const standard = standardise(
      x,
      range(x.axes.length - first, first),
      attributes.get('epsilon', 1e-5),
    );
    const scaled = multiply(standard, call.forRows(call.constant(1)));
    return call.inputs[2] ? add(scaled, call.forRows(call.constant(2))) : scaled;
  },
  LRN: ({ x, attributes }) =>
    inOrder(x, [1, 2, 0], (image) => {
      const [channels, size] = [image.stored[2]!, attributes.get('size')];
      const band = filled([channels, channels]);
      for (let i = 0; i < band.values.length; i++) {
        const distance = Math.floor(i / channels) - (i % channels);
        if (distance >= -Math.floor((size - 1) / 2) && distance <= Math.ceil((size - 1) / 2))
          band.values[i] = 1;
      }
      const energy = multiply(
        dense(map(image, 'square'), band),
        attributes.get('alpha', 1e-4) / size,
      );
      return multiply(
        image,
        power(add(energy, attributes.get('bias', 1)), -attributes.get('beta', 0.75)),
      );
    }),
};
