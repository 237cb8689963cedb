import {
  CredenceError,
  seededGenerator,
  type EpochReport,
  type FloatArray,
} from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';

import type { Executor } from '../executor.ts';
import { compileInference } from '../inference.ts';
import { initialWeights, runningStatistics, type Model } from '../networks/weights.ts';
import { byName, fromTensor, scope, toTensor } from '../tensors.ts';
import { tf } from '../tf.ts';
import { adamState } from './adam.ts';
import { planBatches } from './batches.ts';
import type { TrainingOptions } from './options.ts';
import { adamStep, type Objective } from './step.ts';

export interface Samples {
  inputs: FloatArray;
  targets: FloatArray;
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
  const { network, loss, frozen = {}, prepare } = objective;
  const { executor, training, validation, options, seed, onEpoch } = setup;
  const started = performance.now();
  const random = seededGenerator(seed);
  const initial = initialWeights(network, random);
  const running = runningStatistics(network);
  const learned = Object.keys(initial).filter(
    (name) => !running.includes(name) && !(name in frozen),
  );
  const names = [...running, ...learned];
  const tensorsOf = (some: string[]): Tensor[] => some.map((name) => toTensor(initial[name]!));
  const rows = training.inputs.shape[0]!;
  const batches = planBatches(rows, network, options, seed, random);

  using _tensors = scope();
  let feeds = batches.feeds(1);
  using loop = executor.loop({
    state: [...tensorsOf(running), ...adamState(tensorsOf(learned))],
    names,
    data: [training.inputs, training.targets].map(toTensor),
    feeds,
    step: adamStep(objective, running, learned),
  });
  using validate = compileInference(
    executor,
    { network, weights: { ...initial, ...frozen } },
    [validation.inputs, validation.targets].map(({ shape }) => shape.slice(1)),
    (forward, batch, y) => {
      const x = prepare?.(batch) ?? batch;
      return { loss: loss(forward(x), x, y, { progress: tf.scalar(1) }) };
    },
  );

  let best = { epoch: 0, validationLoss: Infinity, weights: initial };
  for (let epoch = 1; epoch <= options.epochs; epoch++) {
    using _epoch = scope();
    if (epoch > 1) feeds = batches.feeds(epoch);
    const trainingLoss = (loop.run(feeds, batches.steps) * feeds[0].shape[1]!) / rows;
    const weights = {
      ...byName(names, loop.state().slice(0, names.length).map(fromTensor)),
      ...frozen,
    };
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
