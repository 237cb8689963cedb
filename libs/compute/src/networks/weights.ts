import { LIMITS, pastLimit, type NamedArrays } from '@credence/contracts';
import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

import { pair, type Layer, type Network } from './network.ts';

/** A network with its weights, by `LAYER.PART`. Plain data: nothing here needs disposing of. */
export interface Model {
  network: Network;
  weights: NamedArrays;
}

/** Its first values are uniform, within `spread` of `start`. */
interface Part {
  shape: number[];
  start?: number;
  spread?: number;
  /** A statistic of the batches, which no gradient moves. */
  running?: true;
}

function partsOf(layer: Layer): Record<string, Part> {
  if (layer.kind === 'parameter') return { value: layer };
  if (layer.kind === 'batchNorm') {
    const shape = [layer.units];
    return {
      scale: { shape, start: 1 },
      offset: { shape },
      mean: { shape, running: true },
      variance: { shape, start: 1, running: true },
    };
  }
  if (layer.kind === 'affine')
    return { scale: { shape: [layer.units], start: 1 }, offset: { shape: [layer.units] } };
  if (!('inputs' in layer)) return {};
  const { inputs, units } = layer;
  const spread = inputs ** -0.5;
  switch (layer.kind) {
    case 'dense':
      return { kernel: { shape: [inputs, units], spread }, bias: { shape: [units], spread } };
    case 'denseStack':
      return {
        kernel: { shape: [layer.members, units, inputs], spread },
        bias: { shape: [layer.members, units, 1], spread },
      };
    case 'conv': {
      const [height, width] = pair(layer.size);
      const groups = layer.groups ?? 1;
      const within = spread / Math.sqrt((height * width) / groups);
      return {
        kernel: { shape: [height, width, inputs / groups, units], spread: within },
        ...(layer.bias && { bias: { shape: [units], spread: within } }),
      };
    }
    case 'convTranspose':
      return {
        kernel: { shape: [layer.size, layer.size, units, inputs], spread: spread / layer.size },
      };
  }
}

const namedParts = ({ layers }: Network): [string, Part][] =>
  layers.flatMap((layer) =>
    Object.entries(partsOf(layer)).map(([name, part]): [string, Part] => [
      `${layer.name}.${name}`,
      part,
    ]),
  );

const sizeOf = ({ shape }: Part): number => shape.reduce((product, size) => product * size, 1);

export const runningStatistics = (network: Network): string[] =>
  namedParts(network).flatMap(([name, { running }]) => (running ? name : []));

export function initialWeights(network: Network, random: RandomGenerator): NamedArrays {
  const parts = namedParts(network);
  if (parts.reduce((sum, [, part]) => sum + sizeOf(part), 0) > LIMITS.weights)
    throw pastLimit('A network with these options and classes', LIMITS.weights, 'weights');
  const weights: NamedArrays = {};
  for (const [name, part] of parts) {
    const { shape, start = 0, spread = 0 } = part;
    const values = new Float32Array(sizeOf(part));
    for (let i = 0; i < values.length; i++)
      values[i] = start + (2 * uniformFloat32(random) - 1) * spread;
    weights[name] = { shape, values };
  }
  return weights;
}
