import { badInput, seededGenerator, type FloatArray, type NamedArrays } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';

import type { Executor, Loop } from '../executor.ts';
import { compileInference, type Inference } from '../inference.ts';
import { initialWeights, runningStatistics } from '../networks/weights.ts';
import { byName, fromTensor, scope, toTensor } from '../tensors.ts';
import { tf } from '../tf.ts';
import { adamState } from './adam.ts';
import { planBatches } from './batches.ts';
import { isOutOfMemory } from './micro-batches.ts';
import type { TrainingOptions } from './options.ts';
import { adamStep, type Objective } from './step.ts';

export interface Samples {
  inputs: FloatArray;
  targets: FloatArray;
}

/** Rows that may be too many to hold. These are then the first of several parts, all of one size. */
export interface StreamedSamples extends Samples {
  parts?: (() => Samples)[];
}

export interface LearnerSetup {
  executor: Executor;
  training: StreamedSamples;
  validation: Samples;
  options: TrainingOptions;
  seed: number;
}

/** A network on a device, which learns an epoch at a time. */
export interface Learner extends Disposable {
  /** `weights` leaves out the frozen ones. */
  learn(epoch: number): { loss: number; validationLoss: number; weights: NamedArrays };
  /** The running statistics, then Adam's state. */
  state(): FloatArray[];
}

const tensorsOf = ({ inputs, targets }: Samples): Tensor[] => [inputs, targets].map(toTensor);

/** @param resumed An earlier learner's state. */
export function createLearner(
  objective: Objective,
  { executor, training, validation, options, seed }: LearnerSetup,
  resumed?: FloatArray[],
): Learner {
  const { network, loss, frozen = {}, prepare } = objective;
  const random = seededGenerator(seed);
  const initial = initialWeights(network, random);
  const running = runningStatistics(network);
  const learned = Object.keys(initial).filter(
    (name) => !running.includes(name) && !(name in frozen),
  );
  const names = [...running, ...learned];
  const rows = training.inputs.shape[0]!;
  const { parts = [() => training] } = training;
  // To the schedule and the shuffling, each part is an epoch of its own.
  const batches = planBatches(
    rows,
    network,
    { ...options, epochs: options.epochs * parts.length },
    seed,
    random,
  );
  let pieces = 1;
  let loop: Loop | undefined;
  let validator: Inference | undefined;

  function compileLoop(turn: number): Loop {
    const tensors = names.map((name) => toTensor(initial[name]!));
    const weights = tensors.slice(running.length);
    return executor.loop({
      state: [
        ...(resumed?.map(toTensor) ?? [...tensors.slice(0, running.length), ...adamState(weights)]),
        ...(pieces > 1 ? weights.map((weight) => tf.zerosLike(weight)) : []),
      ],
      names,
      data: tensorsOf(training),
      feeds: batches.feeds(turn, pieces),
      step: adamStep(objective, running, learned),
    });
  }

  function run(epoch: number): number {
    let total = 0;
    for (const [i, read] of parts.entries()) {
      using _tensors = scope();
      const turn = (epoch - 1) * parts.length + i + 1;
      loop ??= compileLoop(turn);
      if (parts.length > 1) loop.load(tensorsOf(read()));
      const feeds = batches.feeds(turn, pieces);
      total += loop.run(feeds, feeds[0]!.shape[0]);
    }
    return (total * batches.size) / (rows * parts.length);
  }

  /** Memory runs out in the first epoch, if ever, and so before there is anything to lose. */
  function runFirst(epoch: number): number {
    for (;;) {
      try {
        return run(epoch);
      } catch (error) {
        if (!isOutOfMemory(error)) throw error;
        loop?.[Symbol.dispose]();
        loop = undefined;
        pieces *= 2;
        if (pieces > batches.mostPieces)
          throw badInput(
            'The device has too little memory for this network and its data, even a row or two at a time. Use smaller images, fewer rows or a smaller network.',
          );
        console.warn(`Memory ran out, so each batch is now taken in ${pieces} parts.`);
      }
    }
  }

  const stateUpTo = (count: number): FloatArray[] => {
    using _tensors = scope();
    return loop!.state().slice(0, count).map(fromTensor);
  };

  return {
    learn(epoch) {
      const trainingLoss = loop ? run(epoch) : runFirst(epoch);
      const weights = byName(names, stateUpTo(names.length));
      validator ??= compileInference(
        executor,
        { network, weights: { ...initial, ...frozen } },
        [validation.inputs, validation.targets].map(({ shape }) => shape.slice(1)),
        (forward, batch, y) => {
          const x = prepare?.(batch) ?? batch;
          return { loss: loss(forward(x), x, y, { progress: tf.scalar(1) }) };
        },
      );
      const { values } = validator.run(
        { ...weights, ...frozen },
        validation.inputs,
        validation.targets,
      ).loss!;
      const validationLoss = values.reduce((sum, value) => sum + value, 0) / values.length;
      return { loss: trainingLoss, validationLoss, weights };
    },
    state: () => stateUpTo(running.length + 3 * learned.length),
    [Symbol.dispose]() {
      loop?.[Symbol.dispose]();
      validator?.[Symbol.dispose]();
    },
  };
}
