import { isValue } from '../graph/arithmetic.ts';
import { isSame, range, show, sizeOf, taken, transposed, withRest } from '../graph/arrays.ts';
import { reshape } from '../graph/layout.ts';
import { take } from '../graph/pieces.ts';
import { permute } from '../graph/views.ts';
import { refuse } from '../refusals.ts';
import { mixesRows, type Call, type Item, type Operators } from './call.ts';

export function reshaped({ batch }: Call, item: Item, shape: number[]): Item {
  if (isValue(item)) return (shape[0] ?? 1) === batch ? reshape(item, shape.slice(1)) : mixesRows();
  if (sizeOf(shape) !== item.values.length)
    refuse(`${show(item.shape)} cannot take the shape ${show(shape)}`);
  return { ...item, shape };
}

function chosen({ batch }: Call, item: Item, axis: number, indices: number[]): Item {
  if (!isValue(item)) return taken(item, axis, indices);
  if (axis > 0) return take(item, axis - 1, indices);
  return isSame(indices, range(batch)) ? item : mixesRows();
}

/** Whether a node's results lack the batch axis, because its inputs do and it adds none. */
export const staysSqueezed = (op: string, { inputs, squeezed }: Call): boolean =>
  !['Reshape', 'Flatten', 'Unsqueeze', 'Gemm'].includes(op) &&
  inputs.every(
    (item) =>
      !item || (isValue(item) ? squeezed.has(item) : op === 'MatMul' || item.shape.length < 2),
  );

/** Operators that only move values, and so serve constants and rows alike. */
export const SHAPE_OPERATORS: Operators = {
  Identity: (call) => call.item(),
  Reshape(call) {
    const from = call.exactShape();
    const copiesZeros = !call.attributes.get('allowzero', 0);
    const given = call
      .list(1, 'shape')!
      .map((side, axis) => (side === 0 && copiesZeros ? from[axis]! : side));
    return reshaped(call, call.item(), withRest(given, from));
  },
  Flatten(call) {
    const [from, axis] = [call.exactShape(), call.attributes.get('axis', 1)];
    return reshaped(call, call.item(), [from.slice(0, axis), from.slice(axis)].map(sizeOf));
  },
  Squeeze(call) {
    const [item, from] = [call.item(), call.exactShape()];
    const axes = call.list(1, 'axes')?.map((axis) => call.axis(axis, from.length));
    const shape = from.filter((side, axis) => (axes ? !axes.includes(axis) : side !== 1));
    const keepsBatch =
      from.length === call.shape().length && (axes ? !axes.includes(0) : call.batch > 1);
    if (!isValue(item) || keepsBatch) return reshaped(call, item, shape);
    // A vector's last axis means the same with the batch before it. An image's axes would not.
    if (shape.length > 1) mixesRows();
    const vector = reshaped(call, item, [call.batch, ...shape]);
    call.squeezed.add(vector);
    return vector;
  },
  Unsqueeze(call) {
    const given = call.list(1, 'axes')!;
    const from = call.exactShape(given.includes(0));
    const shape = given
      .map((axis) => call.axis(axis, from.length + given.length))
      .toSorted((a, b) => a - b)
      .reduce((sides, axis) => sides.toSpliced(axis, 0, 1), from);
    return reshaped(call, call.item(), shape);
  },
  Transpose(call) {
    const item = call.item();
    const order = call.attributes.get<number[]>('perm', range(call.shape().length).toReversed());
    if (!isValue(item)) return transposed(item, order);
    return order[0] === 0
      ? permute(
          item,
          order.slice(1).map((axis) => axis - 1),
        )
      : mixesRows();
  },
  Gather(call) {
    const axis = call.axis(call.attributes.get('axis', 0));
    const indices = call.list(1)!.map((index) => (index < 0 ? index + call.shape()[axis]! : index));
    return reshaped(
      call,
      chosen(call, call.item(), axis, indices),
      call.shape().toSpliced(axis, 1, ...call.shape(1)),
    );
  },
  Slice(call) {
    const [starts, ends] = [call.list(1, 'starts')!, call.list(2, 'ends')!];
    const steps = call.list(4);
    return (call.list(3, 'axes') ?? range(starts.length)).reduce((item, given, i) => {
      const axis = call.axis(given);
      const [length, step] = [call.shape()[axis]!, steps?.[i] ?? 1];
      const bounded = (index: number, lowest: number): number =>
        Math.min(
          Math.max(index < 0 ? index + length : index, lowest),
          step > 0 ? length : length - 1,
        );
      const [start, end] = [bounded(starts[i]!, 0), bounded(ends[i]!, step > 0 ? 0 : -1)];
      return chosen(
        call,
        item,
        axis,
        range(Math.max(Math.ceil((end - start) / step), 0), start, step),
      );
    }, call.item());
  },
  Split(call) {
    const axis = call.axis(call.attributes.get('axis', 0));
    const length = call.shape()[axis]!;
    const share = Math.ceil(length / call.attributes.get('num_outputs', call.outputs));
    const sizes =
      call.list(1, 'split') ?? range(call.outputs).map((i) => Math.min(share, length - i * share));
    let start = 0;
    return sizes.map((size) =>
      chosen(call, call.item(), axis, range(size, (start += size) - size)),
    );
  },
};
