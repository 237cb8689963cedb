import { CredenceError, type EpochReport } from '@credence/contracts';

import type { Model } from '../networks/weights.ts';
import type { Checkpoints } from './checkpoints.ts';
import { createLearner, type LearnerSetup } from './learner.ts';
import type { TrainingOptions } from './options.ts';
import type { Objective } from './step.ts';

export interface TrainingSetup extends LearnerSetup {
  onEpoch?: (report: EpochReport) => void;
  checkpoints?: Checkpoints | undefined;
}

const bestOf = (history: EpochReport[]): EpochReport | undefined =>
  history.reduce<EpochReport | undefined>(
    (best, each) => (best && best.validationLoss <= each.validationLoss ? best : each),
    undefined,
  );

const hasEnded = (history: EpochReport[], { epochs, patience }: TrainingOptions): boolean =>
  history.length >= epochs ||
  (patience > 0 && history.length - (bestOf(history)?.epoch ?? 0) >= patience);

/** Minimises a loss with Adam, and returns the weights of the epoch with the best validation loss. */
export function train(objective: Objective, setup: TrainingSetup): Model {
  const { options, checkpoints, onEpoch } = setup;
  const resumed = checkpoints?.resume();
  const history = [...(resumed?.history ?? [])];
  let best = resumed?.best ?? {};
  for (const report of history) onEpoch?.(report);

  if (!hasEnded(history, options)) {
    const started = performance.now() - 1000 * (history.at(-1)?.seconds ?? 0);
    using learner = createLearner(objective, setup, resumed?.state);
    do {
      const epoch = history.length + 1;
      const { weights, ...losses } = learner.learn(epoch);
      if (!Number.isFinite(losses.loss + losses.validationLoss)) {
        throw new CredenceError(
          'DIVERGED',
          `Training diverged: the loss was not a finite number in epoch ${epoch}. Try a learningRate below ${options.learningRate}.`,
        );
      }
      const report = { epoch, ...losses, seconds: (performance.now() - started) / 1000 };
      history.push(report);
      onEpoch?.(report);
      if (bestOf(history) === report) best = weights;
      const checkpoint = { history, best };
      checkpoints?.offer(() => ({ ...checkpoint, state: learner.state() }));
    } while (!hasEnded(history, options));
  }
  checkpoints?.finish({ history, best, state: [] });
  return { network: objective.network, weights: { ...best, ...objective.frozen } };
}
