import type { Sketch } from '@credence/compute';

import type { BackboneOptions } from '../options.ts';
import { resNet18 } from './resnet.ts';

/** Dense layers, each with a ReLU. With `members`, that many independent ones, stacked. */
export const perceptron = (input: Sketch, widths: number[], members?: number): Sketch =>
  widths.reduce((last, units) => last.dense(units, members).relu(), input.flatten());

export interface Encoding {
  features: Sketch;
  /** The feature maps on the way, from the finest. */
  maps: Sketch[];
}

/** Halves an image until its sides are 8 or less. */
function smallCnn(input: Sketch): Encoding {
  const isLarge = ({ shape }: Sketch): boolean => Math.max(shape[0]!, shape[1]!) > 8;
  const first = input
    .conv(32, 5, isLarge(input) ? 2 : 1)
    .batchNorm()
    .relu();
  let last = first.conv(32, 3).batchNorm().relu();
  const maps = [first, last];
  while (isLarge(last)) {
    last = last
      .conv(Math.min(128, 2 * last.units), 3, 2)
      .batchNorm()
      .relu();
    maps.push(last);
  }
  return { features: last.flatten().dense(128).batchNorm().relu(), maps };
}

export const CONVOLUTIONAL = { cnn: smallCnn, resnet18: resNet18 };

/** The layers up to the features. */
export const backbone = (input: Sketch, { architecture, hidden }: BackboneOptions): Sketch =>
  architecture === 'cnn' || architecture === 'resnet18'
    ? CONVOLUTIONAL[architecture](input).features
    : perceptron(input, hidden);
