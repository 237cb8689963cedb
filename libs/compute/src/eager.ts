import type { Tensor } from '@tensorflow/tfjs';

import type { Executor } from './executor.ts';
import { tf } from './tf.ts';

const copy = (tensors: Tensor[]): Tensor[] => tensors.map((tensor) => tf.clone(tensor));

/** A copy that outlives the caller's scope. */
export const hold = (tensors: Tensor[]): Tensor[] => copy(tensors).map((tensor) => tf.keep(tensor));

/** Cut on the host, where feeds are made. */
function rowOf(feed: Tensor, row: number): Tensor {
  const width = feed.size / feed.shape[0];
  const values = feed.dataSync().slice(row * width, (row + 1) * width);
  return tf.tensor(values, feed.shape.slice(1), feed.dtype);
}

/** Runs each op as it comes. The tests hold the tracer to these results. */
export const eager: Executor = {
  compile: (fn) => ({
    run: (inputs) => tf.tidy(() => copy(fn(inputs))),
    [Symbol.dispose]() {},
  }),

  loop(spec) {
    let state = hold(spec.state);
    let data = hold(spec.data);
    const take = (feeds: Tensor[]): number => {
      const previous = state;
      const next = spec.step(previous, data, feeds);
      const loss = next.loss.dataSync()[0]!;
      state = hold(next.state);
      tf.dispose(previous);
      return loss;
    };
    return {
      run(feeds, count) {
        let total = 0;
        for (let i = 0; i < count; i++)
          total += tf.tidy(() => take(feeds.map((feed) => rowOf(feed, i))));
        return total;
      },
      load(next) {
        tf.dispose(data);
        data = hold(next);
      },
      state: () => copy(state),
      [Symbol.dispose]: () => tf.dispose([state, data]),
    };
  },
};
