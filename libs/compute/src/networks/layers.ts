import type { Tensor, Tensor4D } from '@tensorflow/tfjs';

import { ops } from '../ops/ops.ts';
import { randomUniform } from '../ops/random.ts';
import { tf } from '../tf.ts';
import type { Layer } from './network.ts';
import { resize } from './resize.ts';
import { averagePool, convolve, maxPool, pad } from './windows.ts';

/** What makes a pass part of a training step. Without it, dropout is off and batch norm is frozen. */
export interface Training {
  /** The seed and the step. */
  key: Tensor;
  /** Takes the next value of a running statistic. */
  update(weight: string, value: Tensor): void;
}

const BATCH_NORM_EPSILON = 1e-5;

/** @param output Gives a layer's output or a weight, by name. */
export function apply(
  layer: Layer,
  output: (name: string) => Tensor,
  training: Training | undefined,
  position: number,
): Tensor {
  const part = (name: string): Tensor => output(`${layer.name}.${name}`);
  if (layer.kind === 'parameter') return part('value');
  if ('sources' in layer) return JOINS[layer.kind](layer.sources.map(output));
  const input = output(layer.input);
  const image = input as Tensor4D;
  switch (layer.kind) {
    case 'dense':
      return tf.add(tf.matMul(input, part('kernel')), part('bias'));
    case 'denseStack':
      return denseStack(input, part('kernel'), part('bias'));
    case 'conv': {
      const product = convolve(image, part('kernel') as Tensor4D, layer);
      return layer.bias ? ops.biasAdd(product, part('bias')) : product;
    }
    case 'affine':
      return ops.biasAdd(tf.mul(input, part('scale')), part('offset'));
    case 'clip':
      return layer.min === 0 && layer.max === 6
        ? tf.relu6(input)
        : tf.clipByValue(input, layer.min, layer.max);
    case 'leakyRelu':
      return tf.leakyRelu(input, layer.slope);
    case 'depthToSpace':
      return tf.depthToSpace(image, layer.size);
    case 'reshape':
      return tf.reshape(input, [input.shape[0], ...layer.shape]);
    case 'convTranspose': {
      const { height, width, units, stride } = layer;
      return tf.conv2dTranspose(
        image,
        part('kernel') as Tensor4D,
        [image.shape[0], height, width, units],
        stride,
        'same',
      );
    }
    case 'batchNorm': {
      const [scale, offset, mean, variance] = [
        part('scale'),
        part('offset'),
        part('mean'),
        part('variance'),
      ];
      if (!training) return tf.batchNorm(input, mean, variance, offset, scale, BATCH_NORM_EPSILON);
      return ops.trainingBatchNorm(
        input,
        { scale, offset, mean, variance },
        BATCH_NORM_EPSILON,
        (name, value) => training.update(`${layer.name}.${name}`, value),
      );
    }
    case 'maxPool':
      return maxPool(image, layer);
    case 'averagePool':
      return averagePool(image, layer);
    case 'pad':
      return pad(image, layer);
    case 'resize':
      return resize(image, layer);
    case 'transpose':
      return tf.transpose(input, [0, ...pastBatch(layer.order)]);
    case 'pick':
      return tf.gather(input, layer.indices, input.rank - 1);
    case 'reduce':
      return tf[layer.by](input, pastBatch(layer.axes), true);
    case 'map':
      return tf[layer.by](input);
    case 'globalAveragePool':
      return tf.div(tf.sum(image, [1, 2]), image.shape[1] * image.shape[2]);
    case 'flatten':
      return flatten(input);
    case 'relu':
      return tf.relu(input);
    case 'sigmoid':
      return tf.sigmoid(input);
    case 'dropout':
      return training
        ? tf.mul(input, dropoutMask(input.shape, layer.rate, training.key, position))
        : input;
  }
}

const pastBatch = (axes: number[]): number[] => axes.map((axis) => axis + 1);

const JOINS: Record<Extract<Layer, { sources: string[] }>['kind'], (sources: Tensor[]) => Tensor> =
  {
    multiply: (sources) => sources.reduce((product, source) => tf.mul(product, source)),
    maximum: (sources) => sources.reduce((most, source) => tf.maximum(most, source)),
    add: (sources) => sources.reduce((sum, source) => tf.add(sum, source)),
    select,
    concat: (sources) => tf.concat(sources, -1),
    stack: (sources) => tf.stack(sources.map((source) => tf.transpose(flatten(source)))),
  };

function select(sources: Tensor[]): Tensor {
  // Adding zeros broadcasts, where tfjs's own way would write the batch's size into a trace.
  const zeros = JOINS.add(sources.map((source) => tf.zerosLike(source)));
  const [condition, chosen, other] = sources.map((source) => tf.add(source, zeros));
  return tf.where(tf.greaterEqual(condition!, 1), chosen!, other!);
}

/** [batch, ...] to [batch, values]. */
export const flatten = (x: Tensor): Tensor => (x.rank === 2 ? x : tf.reshape(x, [x.shape[0], -1]));

/** Zeros, and elsewhere the factor that keeps the mean. */
export function dropoutMask(shape: number[], rate: number, key: Tensor, stream: number): Tensor {
  const kept = tf.greaterEqual(randomUniform(shape, key, stream), rate);
  return tf.div(tf.cast(kept, 'float32'), 1 - rate);
}

/** The layer of that name, for kernel [members, units, inputs] and bias [members, units, 1]. */
export function denseStack(input: Tensor, kernel: Tensor, bias: Tensor): Tensor {
  if (input.rank === 3) return tf.add(tf.matMul(kernel, input), bias);
  // The members share this input, so one plain product serves them all.
  const [members, units, inputs] = kernel.shape as [number, number, number];
  const product = tf.matMul(tf.reshape(kernel, [members * units, inputs]), tf.transpose(input));
  return tf.add(tf.reshape(product, [members, units, -1]), bias);
}
