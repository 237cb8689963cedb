import { Sketch } from '@credence/compute';

import type { SharedOptions } from '../options.ts';
import { CONVOLUTIONAL, perceptron } from './backbones.ts';
import { invertedResNet18 } from './resnet.ts';

interface Shape extends Pick<SharedOptions, 'architecture'> {
  hidden: number[];
  latent: number;
}

/**
 * An autoencoder for each class, which ends in `reconstruction`: [classes, inputs, batch].
 * Its `features` are [classes, latent, batch], or [batch, features] where the encoder is shared.
 */
export function autoencoders(
  input: Sketch,
  classes: number,
  { architecture, hidden, latent }: Shape,
): Sketch {
  const decode = (code: Sketch): Sketch =>
    perceptron(code, hidden.toReversed(), classes).dense(input.size, classes);

  if (architecture !== 'cnn' && architecture !== 'resnet18') {
    // A bottleneck as wide as the input could copy any row, familiar or not.
    const bottleneck = latent || Math.min(16, Math.ceil(input.size / 3));
    return decode(
      perceptron(input, hidden, classes).dense(bottleneck, classes).named('features'),
    ).named('reconstruction');
  }

  const { features, maps } = CONVOLUTIONAL[architecture](input);
  if (architecture === 'resnet18') {
    features.named('features');
    const decoders = Array.from({ length: classes }, () => invertedResNet18(input, maps));
    return Sketch.stack(decoders).sigmoid().named('reconstruction');
  }
  const code = features.dense(latent || 64);
  // The code holds an image's shapes. The maps' averages add its textures, which a blur changes.
  Sketch.concat([code, ...maps.map((map) => map.globalAveragePool())]).named('features');
  return decode(code).sigmoid().named('reconstruction');
}
