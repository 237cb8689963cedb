import { eager, interpret, tf, toTensor, type Model } from '@credence/compute';
import { traced } from '@credence/compute/native';

import { largestGap } from './tensors.ts';

const noise = (shape: number[], seed: number) => tf.randomNormal(shape, 0, 1, 'float32', seed);

/**
 * How far the traced gradient of a layer's output with respect to the network's input is from the
 * eager one, and from the median of some finite differences, of which a few may cross a kink.
 */
export function gradientGaps({ network, weights }: Model, output: string, shape: number[]) {
  const tensors = Object.entries(weights).map(([name, array]) => [name, toTensor(array)]);
  const forward = interpret(network, Object.fromEntries(tensors));
  const x = noise(shape, 1);
  const dy = noise(forward(x)(output).shape, 2);
  const loss = (input) => tf.sum(tf.mul(forward(input)(output), dy));
  const [plain, compiled] = [eager, traced].map((executor) => {
    using gradient = executor.compile(([input]) => [tf.grad(loss)(input)], [noise(shape, 3)]);
    return gradient.run([x])[0];
  });
  const length = tf.norm(plain).dataSync()[0];
  const errors = [4, 5, 6, 7, 8].map((seed) => {
    const step = tf.mul(noise(shape, seed), 1e-3);
    const rise = tf.sub(loss(tf.add(x, step)), loss(tf.sub(x, step)));
    const expected = tf.mul(tf.sum(tf.mul(compiled, step)), 2);
    return Math.abs(tf.sub(rise, expected).dataSync()[0]) / (2e-3 * length);
  });
  return {
    traced: largestGap(plain.dataSync(), compiled.dataSync()) / length,
    finite: errors.toSorted((a, b) => a - b)[2],
  };
}
