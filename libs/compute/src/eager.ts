import type { Tensor } from '@tensorflow/tfjs';

import type { Executor, Loop, LoopSpec } from './executor.ts';
import { tf } from './tf.ts';

const copy = (tensors: Tensor[]): Tensor[] => tensors.map((tensor) => tf.clone(tensor));

/** A copy that outlives the caller's scope. */
const hold = (tensors: Tensor[]): Tensor[] => copy(tensors).map((tensor) => tf.keep(tensor));

/** Cut on the host, where feeds are made, so that a step can read its key without waiting for a GPU. */
function rowOf(feed: Tensor, row: number): Tensor {
  const width = feed.size / feed.shape[0];
  const values = feed.dataSync().slice(row * width, (row + 1) * width);
  return tf.tensor(values, feed.shape.slice(1), feed.dtype);
}

export interface Steps extends Omit<Loop, 'run'> {
  /** Takes the step of one row of the feeds. Its loss is left unread, for the caller to dispose of. */
  take(feeds: Tensor[], row: number): Tensor;
}

/** A loop that never waits for the device, as WebGPU requires. */
export function eagerSteps(spec: LoopSpec): Steps {
  let state = hold(spec.state);
  const data = hold(spec.data);
  return {
    take: (feeds, row) =>
      tf.tidy(() => {
        const previous = state;
        const next = spec.step(
          previous,
          data,
          feeds.map((feed) => rowOf(feed, row)),
        );
        const loss = tf.clone(next.loss);
        state = hold(next.state);
        tf.dispose(previous);
        return loss;
      }),
    state: () => copy(state),
    [Symbol.dispose]: () => tf.dispose([state, data]),
  };
}

/** Runs each op as it comes. The tests hold the tracer to these results. */
export const eager: Executor = {
  compile: (fn) => ({
    run: (inputs) => tf.tidy(() => copy(fn(inputs))),
    [Symbol.dispose]() {},
  }),

  loop(spec) {
    const steps = eagerSteps(spec);
    return {
      ...steps,
      run(feeds, count) {
        let total = 0;
        for (let i = 0; i < count; i++) total += tf.tidy(() => steps.take(feeds, i).dataSync()[0]!);
        return total;
      },
    };
  },
};
