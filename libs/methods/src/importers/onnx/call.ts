import { isValue } from '../graph/arithmetic.ts';
import type { Constant } from '../graph/arrays.ts';
import type { Value } from '../graph/graph.ts';
import { shapeOf } from '../graph/views.ts';
import { refuse, type Attributes } from '../refusals.ts';

export type Item = Value | Constant;

export type Operators = Record<string, (call: Call) => Item | Item[]>;

/** One node, as its operator reads it. Shapes and axes are the file's own, with the batch first. */
export class Call {
  /** An optional input that was left out is undefined. */
  readonly inputs: (Item | undefined)[];
  readonly attributes: Attributes;
  readonly outputs: number;
  readonly opset: number;
  /** The batch size that the file's shapes are written for. */
  readonly batch: number;
  /** The vectors and numbers whose batch of one the file has squeezed away. Here they keep it. */
  readonly squeezed: Set<Item>;
  readonly #isBatchFree: boolean;

  constructor(
    fields: Pick<Call, 'inputs' | 'attributes' | 'outputs' | 'opset' | 'squeezed'>,
    batch: number | null,
  ) {
    this.inputs = fields.inputs;
    this.attributes = fields.attributes;
    this.outputs = fields.outputs;
    this.opset = fields.opset;
    this.squeezed = fields.squeezed;
    this.batch = batch ?? 1;
    this.#isBatchFree = batch === null;
  }

  item(position = 0): Item {
    return this.inputs[position] ?? refuse(`it lacks input ${position + 1}`);
  }

  /** The first input, which comes from the model's own. */
  get x(): Value {
    const item = this.item();
    return isValue(item) ? item : refuse("its first input must come from the model's input");
  }

  constant(position: number): Constant {
    const item = this.item(position);
    return isValue(item)
      ? refuse(`its input ${position + 1} must not depend on the model's input`)
      : item;
  }

  /** Numbers that newer opsets pass as an input, and older ones as an attribute. */
  list(position: number, attribute = ''): number[] | undefined {
    if (this.inputs[position]) return [...this.constant(position).values];
    const given = this.attributes.find<number | number[]>(attribute);
    return given === undefined ? undefined : [given].flat();
  }

  shape(position = 0): number[] {
    const item = this.item(position);
    return isValue(item) ? [this.batch, ...shapeOf(item)] : item.shape;
  }

  /**
   * The first input's shape, for an operator to which its number of axes matters. A batch of any size
   * is taken to outlast a squeeze, unless the operator puts one back.
   */
  exactShape(addsBatch = false): number[] {
    const lacksBatch = this.squeezed.has(this.item()) && (addsBatch || !this.#isBatchFree);
    return this.shape().slice(lacksBatch ? 1 : 0);
  }

  /** An axis of the first input, counted from the front. */
  axis(axis: number, rank = this.shape().length): number {
    return axis >= -rank && axis < rank ? (axis + rank) % rank : refuse(`it has no axis ${axis}`);
  }

  /** The same axis, of one row. */
  rowAxis(axis: number): number {
    return this.axis(axis) > 0 ? this.axis(axis) - 1 : mixesRows();
  }

  /** A constant that is broadcast against a batch, as it is against one row. */
  forRows(constant: Constant): Constant {
    const { axes } = this.inputs.find((item) => item && isValue(item)) as Value;
    const [rows, ...shape] = constant.shape;
    if (constant.shape.length <= axes.length) return constant;
    return rows === 1 && shape.length === axes.length ? { ...constant, shape } : mixesRows();
  }

  /** A list of weights, one for each of the first input's channels. */
  byChannel(position: number): Constant {
    const { values } = this.constant(position);
    return { shape: this.x.axes.map((_, axis) => (axis === 0 ? values.length : 1)), values };
  }

  get operands(): Item[] {
    return this.inputs.map((item) => (isValue(item!) ? item : this.forRows(item!)));
  }
}

export const mixesRows = (): never =>
  refuse('it works across the batch axis, which must stay first, with each row apart');
