import {
  interpret,
  renamed,
  scope,
  tf,
  toTensors,
  type Layer,
  type Model,
} from '@credence/compute';
import type { NamedArrays } from '@credence/contracts';

/** A model, and the layer that it ends in so far. */
export interface Chain {
  model: Model;
  output: string;
}

type Unlinked<Each> = Each extends { input: string } ? Omit<Each, 'input'> : never;

/** A layer that is yet to be given its input, with its weights by part. Its name has a slash, as no imported one does. */
export interface Link {
  layer: Unlinked<Layer>;
  weights?: NamedArrays;
}

export function extend(chain: Chain, links: Link[]): Chain {
  return links.reduce(({ model: { network, weights }, output }, { layer, weights: parts = {} }) => {
    const named = Object.entries(parts).map(([part, array]) => [`${layer.name}.${part}`, array]);
    return {
      model: {
        network: { ...network, layers: [...network.layers, { ...layer, input: output }] },
        weights: { ...weights, ...Object.fromEntries(named) },
      },
      output: layer.name,
    };
  }, chain);
}

export function precede(links: Link[], { model: { network, weights }, output }: Chain): Chain {
  const { input } = network;
  const start = extend(
    { model: { network: { input, layers: [] }, weights }, output: input },
    links,
  );
  const rename = (name: string): string => (name === input ? start.output : name);
  const layers = [...start.model.network.layers, ...renamed(network, rename)];
  return { model: { ...start.model, network: { input, layers } }, output: rename(output) };
}

/** The shape of one row's output, found by running the network. */
export function outputShape({ model, output }: Chain, inputShape: number[]): number[] {
  using _tensors = scope();
  const forward = interpret(model.network, toTensors(model.weights));
  return forward(tf.zeros([1, ...inputShape]))(output).shape.slice(1);
}

export const shapeText = (shape: (number | null)[]): string =>
  shape.map((size) => size ?? 'any').join(' x ');
