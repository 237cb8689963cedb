import {
  elu,
  gelu,
  hardSigmoid,
  hardSwish,
  leakyRelu,
  mish,
  relu,
  selu,
  sigmoid,
  softmax,
  softsign,
  swish,
} from '../graph/activations.ts';
import { clip, map } from '../graph/arithmetic.ts';
import type { Value } from '../graph/graph.ts';
import { rowAxes, type Call, type Converters } from './call.ts';

const FUNCTIONS: Record<string, (x: Value, version: string) => Value> = {
  linear: (x) => x,
  relu,
  relu6: (x) => clip(x, 0, 6),
  leaky_relu: (x) => leakyRelu(x, 0.2),
  elu: (x) => elu(x, 1),
  selu: (x) => selu(x),
  gelu: (x) => gelu(x, false),
  gelu_new: (x) => gelu(x, true),
  swish,
  silu: swish,
  mish,
  sigmoid,
  // Keras 3 changed the slope.
  hard_sigmoid: (x, version) => hardSigmoid(x, /^(2|tfjs)/.test(version) ? 0.2 : 1 / 6),
  hard_swish: hardSwish,
  hard_silu: hardSwish,
  tanh: (x) => map(x, 'tanh'),
  softplus: (x) => map(x, 'softplus'),
  softsign,
  exponential: (x) => map(x, 'exp'),
  softmax: (x) => softmax(x, [x.axes.length - 1]),
  log_softmax: (x) => softmax(x, [x.axes.length - 1], true),
};

/** A function that is not named by a string is described by an object. */
export function activationOf(given: unknown): string {
  const name = (given as { config?: unknown } | null | undefined)?.config ?? given ?? 'linear';
  return typeof name === 'string' ? name : 'of your own';
}

export const isActivation = (name: string): boolean => Object.hasOwn(FUNCTIONS, name);

export const activated = (x: Value, { config, version }: Call): Value =>
  FUNCTIONS[activationOf(config.find('activation'))]!(x, version);

export const ACTIVATION_LAYERS: Converters = {
  Activation: (call) => activated(call.x, call),
  ReLU({ x, config }) {
    config.oneOf('threshold', 0);
    const [slope, most] = [config.get('negative_slope', 0), config.find<number>('max_value')];
    if (slope === 0) return clip(x, 0, most);
    return most === undefined ? leakyRelu(x, slope) : clip(leakyRelu(x, slope), undefined, most);
  },
  LeakyReLU: ({ x, config }) =>
    leakyRelu(x, config.find<number>('negative_slope') ?? config.get('alpha', 0.3)),
  PReLU({ x, config, weight }) {
    // The weights' shape tells the same.
    config.ignore(/^shared_axes$/);
    return leakyRelu(x, weight('alpha'));
  },
  ELU: ({ x, config }) => elu(x, config.get('alpha', 1)),
  Softmax: (call) => softmax(call.x, rowAxes(call)),
};
