import type { NamedArrays } from '@credence/contracts';
import type { Tensor } from '@tensorflow/tfjs';

import type { LoopSpec } from '../executor.ts';
import { interpret, type Output } from '../networks/interpreter.ts';
import type { Network } from '../networks/network.ts';
import { ops } from '../ops/ops.ts';
import { byName, toTensors } from '../tensors.ts';
import { tf } from '../tf.ts';
import { adamUpdate } from './adam.ts';
import type { Feeds } from './batches.ts';
import { accumulate } from './micro-batches.ts';

export interface Step {
  /** For random draws. Absent when the loss is being measured on validation rows. */
  key?: Tensor;
  /** How much of the training is done, from 0 to 1. It is 1 on validation rows. */
  progress: Tensor;
}

export interface Objective {
  network: Network;
  /** The loss of each row: [batch]. */
  loss: (output: Output, x: Tensor, y: Tensor, step: Step) => Tensor;
  /** Weights that are given and stay as they are. They may belong to a layer, or to none. */
  frozen?: NamedArrays;
  /** Turns a batch of rows into the network's input. No gradient reaches it. */
  prepare?: ((rows: Tensor) => Tensor) | undefined;
  /** Varies a training batch before the network sees it. */
  augment?: ((x: Tensor, key: Tensor) => Tensor) | undefined;
}

/** One step, on a state that holds the running statistics and then Adam's state of the learned weights. */
export function adamStep(
  { network, loss, frozen = {}, prepare, augment }: Objective,
  running: string[],
  learned: string[],
): LoopSpec['step'] {
  return (state, [inputs, targets], feeds) => {
    const [rows, shares, stepSize, key, progress, isLast] = feeds as Feeds;
    const batch = ops.gatherRows(inputs!, rows);
    const varied = augment?.(batch, key) ?? batch;
    const x = prepare?.(varied) ?? varied;
    const y = ops.gatherRows(targets!, rows);
    const adam = state.slice(running.length);

    // Kept, because taking a gradient disposes of whatever was made on the way.
    const updated: Record<string, Tensor> = {};
    const update = (name: string, value: Tensor): void => void (updated[name] = tf.keep(value));
    const { value, grads } = tf.valueAndGrads((...weights) => {
      const named = {
        ...toTensors(frozen),
        ...byName(running, state),
        ...byName(learned, weights),
      };
      const output = interpret(network, named, { key, update })(x);
      return tf.sum(tf.mul(loss(output, x, y, { key, progress }), shares));
    })(adam.slice(0, learned.length));
    const statistics = running.map((name) => tf.clone(updated[name]!));
    tf.dispose(updated);

    const step = (from: Tensor[], gradients: Tensor[]): Tensor[] =>
      adamUpdate(from, gradients, stepSize);
    const next = isLast ? accumulate(adam, grads, isLast, step) : step(adam, grads);
    return { state: [...statistics, ...next], loss: value };
  };
}
