import { CredenceError, type EpochReport, type FloatArray } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

import type { Executor, LoopSpec } from '../executor.ts';
import { compileInference } from '../inference.ts';
import { tf } from '../native/addon.ts';
import { gatherRows } from '../native/ops.ts';
import { interpret, type Forward } from '../networks/interpreter.ts';
import type { Network } from '../networks/network.ts';
import { initialWeights, type Model } from '../networks/weights.ts';
import { byName, fromTensor, scope, toTensor } from '../tensors.ts';
import { adamState, adamUpdate } from './adam.ts';
import { planBatches, type Feeds } from './batches.ts';
import type { TrainingOptions } from './options.ts';

export interface Samples {
  inputs: FloatArray;
  targets: FloatArray;
}

export interface Objective {
  network: Network;
  /** The loss of each row: [batch]. */
  loss: (forward: Forward, x: Tensor, y: Tensor) => Tensor;
}

export interface TrainingSetup {
  executor: Executor;
  training: Samples;
  validation: Samples;
  options: TrainingOptions;
  seed: number;
  onEpoch?: (report: EpochReport) => void;
}

/** Minimises a loss with Adam, and returns the weights of the epoch with the best validation loss. */
export function train(objective: Objective, setup: TrainingSetup): Model {
  const { network, loss } = objective;
  const { executor, training, validation, options, seed, onEpoch } = setup;
  const started = performance.now();
  const random = xoroshiro128plus(seed);
  // The generator's first values are nearly the same for nearby seeds.
  random.jump();
  const initial = initialWeights(network, random);
  const names = Object.keys(initial);
  const rows = training.inputs.shape[0]!;
  const batches = planBatches(rows, options, seed, random);

  using _tensors = scope();
  let feeds = batches.feeds(1);
  using loop = executor.loop({
    state: adamState(Object.values(initial).map(toTensor)),
    data: [training.inputs, training.targets].map(toTensor),
    feeds,
    step: adamStep(objective, names),
  });
  using validate = compileInference(
    executor,
    { network, weights: initial },
    [validation.inputs, validation.targets].map(({ shape }) => shape.slice(1)),
    (forward, x, y) => ({ loss: loss(forward, x, y) }),
  );

  let best = { epoch: 0, validationLoss: Infinity, weights: initial };
  for (let epoch = 1; epoch <= options.epochs; epoch++) {
    using _epoch = scope();
    if (epoch > 1) feeds = batches.feeds(epoch);
    const trainingLoss = (loop.run(feeds, batches.steps) * feeds[0].shape[1]!) / rows;
    const weights = byName(names, loop.state().slice(0, names.length).map(fromTensor));
    const losses = validate.run(weights, validation.inputs, validation.targets).loss!.values;
    const validationLoss = losses.reduce((sum, value) => sum + value, 0) / losses.length;

    if (!Number.isFinite(trainingLoss + validationLoss)) {
      throw new CredenceError(
        'DIVERGED',
        `Training diverged: the loss was not a finite number in epoch ${epoch}. Try a learningRate below ${options.learningRate}.`,
      );
    }
    onEpoch?.({
      epoch,
      loss: trainingLoss,
      validationLoss,
      seconds: (performance.now() - started) / 1000,
    });
    if (validationLoss < best.validationLoss) best = { epoch, validationLoss, weights };
    else if (options.patience > 0 && epoch - best.epoch >= options.patience) break;
  }
  return { network, weights: best.weights };
}

function adamStep({ network, loss }: Objective, names: string[]): LoopSpec['step'] {
  return (state, [inputs, targets], feeds) => {
    const [rows, shares, stepSize, key] = feeds as Feeds;
    const x = gatherRows(inputs!, rows);
    const y = gatherRows(targets!, rows);
    const { value, grads } = tf.valueAndGrads((...weights) =>
      tf.sum(tf.mul(loss(interpret(network, byName(names, weights), key), x, y), shares)),
    )(state.slice(0, names.length));
    return { state: adamUpdate(state, grads, stepSize), loss: value };
  };
}
