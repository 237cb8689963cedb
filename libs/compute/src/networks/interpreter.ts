import type { Tensor } from '@tensorflow/tfjs';

import { tf } from '../native/addon.ts';
import { randomUniform } from '../native/ops.ts';
import type { Layer, Network } from './network.ts';

/** Runs a network on a batch, and returns a function from a layer's name to its output. */
export type Forward = (x: Tensor) => (layer: string) => Tensor;

/** @param key The seed and step of a training step. Without it, dropout is off. */
export function interpret(
  network: Network,
  weights: Record<string, Tensor>,
  key?: Tensor,
): Forward {
  return (x) => {
    const outputs = new Map([[network.input, x]]);
    const output = (name: string): Tensor => {
      const tensor = outputs.get(name);
      if (!tensor) throw new Error(`The network has no layer ${name}.`);
      return tensor;
    };
    let draws = 0;

    const apply = (layer: Layer): Tensor => {
      const part = (name: string): Tensor => weights[`${layer.name}.${name}`]!;
      if (layer.kind === 'parameter') return part('value');
      const input = output(layer.input);
      switch (layer.kind) {
        case 'dense':
          return tf.add(tf.matMul(input, part('kernel')), part('bias'));
        case 'denseStack':
          return tf.add(multiplyStack(part('kernel'), input), part('bias'));
        case 'relu':
          return tf.relu(input);
        case 'dropout': {
          if (!key) return input;
          const kept = tf.greaterEqual(randomUniform(input.shape, key, draws++), layer.rate);
          return tf.mul(input, tf.div(tf.cast(kept, 'float32'), 1 - layer.rate));
        }
      }
    };

    for (const layer of network.layers) outputs.set(layer.name, apply(layer));
    return output;
  };
}

function multiplyStack(kernel: Tensor, input: Tensor): Tensor {
  if (input.rank === 3) return tf.matMul(kernel, input);
  // The members share this input, so one plain product serves them all.
  const [members, units, inputs] = kernel.shape as [number, number, number];
  const product = tf.matMul(tf.reshape(kernel, [members * units, inputs]), tf.transpose(input));
  return tf.reshape(product, [members, units, -1]);
}
