import type { NamedArrays } from '@credence/contracts';
import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

import type { Layer, Network } from './network.ts';

/** A network with its weights, by `LAYER.PART`. Plain data: nothing here needs disposing of. */
export interface Model {
  network: Network;
  weights: NamedArrays;
}

/** The shape of each part of a layer, and the bound of its first values. */
function partsOf(layer: Layer): Record<string, { shape: number[]; bound: number }> {
  switch (layer.kind) {
    case 'dense': {
      const { inputs, units } = layer;
      const bound = inputs ** -0.5;
      return { kernel: { shape: [inputs, units], bound }, bias: { shape: [units], bound } };
    }
    case 'denseStack': {
      const { members, inputs, units } = layer;
      const bound = inputs ** -0.5;
      return {
        kernel: { shape: [members, units, inputs], bound },
        bias: { shape: [members, units, 1], bound },
      };
    }
    case 'parameter':
      return { value: { shape: layer.shape, bound: 0 } };
    case 'relu':
    case 'dropout':
      return {};
  }
}

export function initialWeights({ layers }: Network, random: RandomGenerator): NamedArrays {
  const weights: NamedArrays = {};
  for (const layer of layers) {
    for (const [part, { shape, bound }] of Object.entries(partsOf(layer))) {
      const length = shape.reduce((product, size) => product * size, 1);
      const values = Float32Array.from({ length }, () => (2 * uniformFloat32(random) - 1) * bound);
      weights[`${layer.name}.${part}`] = { shape, values };
    }
  }
  return weights;
}
