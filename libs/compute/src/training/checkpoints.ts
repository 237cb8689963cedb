import type { EpochReport, FloatArray, NamedArrays } from '@credence/contracts';

/** All that a training needs to go on from the end of an epoch. Its random draws follow from its seed. */
export interface Checkpoint {
  history: EpochReport[];
  /** The weights of the best epoch so far, less the frozen ones. */
  best: NamedArrays;
  /** The loop's. Empty once the training has ended. */
  state: FloatArray[];
}

/** A job may train several times, always in the same order. */
export interface Checkpoints {
  /** Begins the next training, and gives what an earlier try at the job left of it. */
  resume(): Checkpoint | undefined;
  /** Called after each epoch. `take` is called only if it is time to save. */
  offer(take: () => Checkpoint): void;
  finish(checkpoint: Checkpoint): void;
}
