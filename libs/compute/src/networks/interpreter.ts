import type { Tensor } from '@tensorflow/tfjs';

import { apply, type Training } from './layers.ts';
import { sourcesOf, type Network } from './network.ts';

export interface Output {
  /** A layer's output on one batch, or a weight, by name. A layer runs only once something needs it. */
  (name: string): Tensor;
  /** The same pass with one layer's output replaced. Only the layers after it run again. */
  with(name: string, value: Tensor): Output;
}

/** Starts a pass at the network's input, or at a layer where it can be cut. */
export type Forward = (x: Tensor, at?: string) => Output;

export function interpret(
  network: Network,
  weights: Record<string, Tensor>,
  training?: Training,
): Forward {
  const positions = new Map(network.layers.map(({ name }, position) => [name, position]));

  /** @param shared A value that this pass need not compute itself. */
  function pass(at: string, value: Tensor, shared: (name: string) => Tensor | undefined): Output {
    const known = new Map([[at, value]]);
    const compute = (name: string): Tensor => {
      const position = positions.get(name);
      if (position === undefined) throw new Error(`The network has no layer ${name}.`);
      return apply(network.layers[position]!, output, training, position);
    };
    const output = (name: string): Tensor =>
      known.getOrInsertComputed(name, () => shared(name) ?? compute(name));
    return Object.assign(output, {
      with(name: string, replacement: Tensor) {
        const changed = downstream(network, name);
        return pass(name, replacement, (each) => (changed.has(each) ? undefined : output(each)));
      },
    });
  }

  const named = new Map(Object.entries(weights));
  return (x, at = network.input) => pass(at, x, (name) => named.get(name));
}

function downstream({ layers }: Network, from: string): Set<string> {
  const reached = new Set([from]);
  for (const layer of layers)
    if (sourcesOf(layer).some((source) => reached.has(source))) reached.add(layer.name);
  return reached;
}
