import { eager, eagerSteps, tf, type LoopSpec, type Tensor } from '@credence/compute';
import { seededRandom, type Profile } from '@credence/contracts';

import type { TrainedMethod } from '../../libs/methods/src/method.ts';
import { reconstructionNet } from '../../libs/methods/src/methods/reconstruction-net.ts';
import { softmax } from '../../libs/methods/src/methods/softmax.ts';
import { settle, type NetworkOptions } from '../../libs/methods/src/options.ts';
import { fitNetwork } from '../../libs/methods/src/training/network.ts';
import { oneHot, type Labelled } from '../../libs/methods/src/training/one-hot.ts';
import type { Case } from './cases.ts';

const METHODS: Record<Case['method'], TrainedMethod> = {
  'reconstruction-net': reconstructionNet,
  softmax,
};

export function optionsOf({ method, shape, options }: Case, more: object = {}): NetworkOptions {
  const [height, width, channels] = shape;
  const images = width ? { height, width, channels } : null;
  const profile = { images, rows: 1, splits: { train: 1 } } as Profile;
  return settle(METHODS[method].options.parse({ ...options, ...more }), profile);
}

/** Noise in [0, 1), with a pattern for each class. */
function syntheticRows({ shape, classes }: Case, rows: number): Labelled {
  const { uniform } = seededRandom(1);
  const size = tf.util.sizeFromShape(shape);
  const labels = Int32Array.from({ length: rows }, (_, row) => row % classes);
  const values = new Float32Array(rows * size).map(
    (_, i) => (uniform() + Number((i % size) % classes === labels[Math.floor(i / size)])) / 2,
  );
  return { inputs: { shape: [rows, ...shape], values }, labels };
}

export interface Training extends Disposable {
  /** Of the weights, with which the state starts. */
  names: string[];
  /** Takes the epoch's next steps, round and round, and returns the loss of each. */
  take(count: number): Promise<number[]>;
  state(): Tensor[];
}

/**
 * Has the method's own `fit` set up an epoch of `steps` batches, and takes the loop over from it,
 * because the rest of `fit` reads tensors synchronously, which WebGPU cannot.
 */
export function startTraining(
  chosen: Case,
  steps: number,
  settings: { batchSize: number; learningRate?: number; jitter?: number },
): Training {
  const rows = oneHot(syntheticRows(chosen, steps * settings.batchSize), chosen.classes);
  let training: Training | undefined;
  try {
    fitNetwork(METHODS[chosen.method], {
      executor: {
        ...eager,
        loop(spec) {
          training = takeOver(spec, steps);
          throw new Error('The loop was taken over.');
        },
      },
      options: optionsOf(chosen, { ...settings, epochs: 1 }),
      training: rows,
      validation: rows,
      parts: new Int32Array(),
      seed: 1,
      onEpoch() {},
    });
  } catch (error) {
    if (!training) throw error;
  }
  return training!;
}

function takeOver(spec: LoopSpec, steps: number): Training {
  const loop = eagerSteps(spec);
  const feeds = spec.feeds.map((feed) => tf.keep(tf.clone(feed)));
  let taken = 0;
  return {
    names: spec.names!,
    async take(count) {
      const losses = Array.from({ length: count }, () => loop.take(feeds, taken++ % steps));
      // Stacked after the last update, so reading them waits for all of the work.
      const stacked = tf.stack(losses);
      const values = Array.from(await stacked.data());
      tf.dispose([stacked, losses]);
      return values;
    },
    state: () => loop.state(),
    [Symbol.dispose]() {
      loop[Symbol.dispose]();
      tf.dispose(feeds);
    },
  };
}
