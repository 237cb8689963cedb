import type { Layer } from '@credence/compute';
import { LIMITS, pastLimit } from '@credence/contracts';

import { refuse } from '../refusals.ts';
import { checkWeights, range, show, sizeOf, stridesOf, type Constant } from './arrays.ts';

/** So many values, this far apart in a stored row. */
export interface Run {
  size: number;
  stride: number;
}

/**
 * A row as the file's own graph sees it: a view of some layer's output. Reshaping, transposing and
 * repeating change only the view, so that a channels-first model needs no layers to turn it.
 */
export interface Value {
  graph: Graph;
  layer: string;
  /** The shape of the layer's own rows. */
  stored: number[];
  /** The runs that make up each axis, outermost first. */
  axes: Run[][];
  /** The order in which the axes are best stored, which puts the channels last. */
  order: number[];
  /** The name of the node that last reshaped it, for the layers that this may take. */
  label?: string;
}

export type LayerOf<Kind> = Extract<Layer, { kind: Kind }>;
export type Padding = LayerOf<'pad'>['padding'];
export type Unnamed<T = Layer> = T extends Layer ? Omit<T, 'name'> : never;

export interface Step {
  layer: Layer;
  /** The name of the node that it is a part of. */
  label: string;
  weights: Record<string, Constant>;
}

export interface Ending {
  kind: 'softmax' | 'sigmoid';
  logits: Value;
}

/** A network under construction. Its layers are numbered, and get their names when it is finished. */
export class Graph {
  readonly steps = new Map<string, Step>();
  /** The layers whose output is probabilities, or their logarithms. */
  readonly endings = new Map<string, Ending>();
  /** The name of the node that is being read. */
  label = 'input';
  channelsFirst = false;
  /** Whether the input's height or width is free, so that its shapes are only examples. */
  anySize = false;
  readonly #weightless = new Map<string, string>();
  #weights = 0;

  /** The whole output of a layer, as it is stored. */
  valueOf(layer: string, shape: number[]): Value {
    if (!shape.every((side) => Number.isInteger(side) && side > 0))
      refuse(`its rows would have the shape ${show(shape)}`);
    if (sizeOf(shape) > LIMITS.inputValues)
      throw pastLimit(`A layer of shape ${show(shape)}`, LIMITS.inputValues, 'values');
    const axes = stridesOf(shape).map((stride, i) =>
      shape[i] === 1 ? [] : [{ size: shape[i]!, stride }],
    );
    return { graph: this, layer, stored: shape, axes, order: range(shape.length) };
  }

  parameter(value: Constant): Value {
    const { shape } = value;
    return this.add({ kind: 'parameter', shape, start: 0, spread: 0 }, shape, { value });
  }

  add(layer: Unnamed, shape: number[], weights: Step['weights'] = {}, label = this.label): Value {
    const arrays = Object.values(weights);
    this.#weights += arrays.reduce((sum, { values }) => sum + values.length, 0);
    checkWeights(this.#weights);
    // A view that two nodes read is stored once, or the network could not be cut there.
    const key = arrays.length === 0 && JSON.stringify(layer);
    const name = (key && this.#weightless.get(key)) || String(this.steps.size);
    if (key) this.#weightless.set(key, name);
    this.steps.getOrInsert(name, { layer: { ...layer, name }, label, weights });
    return this.valueOf(name, shape);
  }
}
