import { refuse } from '../refusals.ts';
import { isSame, range, show } from './arrays.ts';
import type { Padding, Value } from './graph.ts';
import { pad } from './images.ts';
import { endingIn, inOrder, lay, picked } from './layout.ts';
import { permute, shapeOf } from './views.ts';

export function concat(values: Value[], axis: number): Value {
  if (values.length === 1) return values[0]!;
  const order = endingIn(values[0]!, axis);
  return inOrder(values[0]!, order, ({ graph, stored }) => {
    const laid = values.map((value) => lay(permute(value, order)));
    if (laid.some((part) => !isSame(part.stored.slice(0, -1), stored.slice(0, -1))))
      refuse(
        `rows of shapes ${values.map((value) => show(shapeOf(value))).join(' and ')} do not fit`,
      );
    const units = laid.reduce((sum, part) => sum + part.stored.at(-1)!, 0);
    return graph.add({ kind: 'concat', sources: laid.map(({ layer }) => layer) }, [
      ...stored.slice(0, -1),
      units,
    ]);
  });
}

/** These places of an axis. */
export function take(value: Value, axis: number, indices: number[]): Value {
  const length = shapeOf(value)[axis]!;
  if (indices.some((index) => !(index >= 0 && index < length))) refuse('an index is out of range');
  const start = indices[0]!;
  const side = value.order.indexOf(axis);
  if (value.axes.length === 3 && side < 2 && isSame(indices, range(indices.length, start))) {
    const crop = [0, 0, 0, 0].toSpliced(2 * side, 2, -start, start + indices.length - length);
    return inOrder(value, value.order, (image) => pad(image, crop as Padding));
  }
  return inOrder(value, endingIn(value, axis), (laid) => picked(laid, indices));
}
