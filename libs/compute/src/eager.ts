import type { Tensor } from '@tensorflow/tfjs';

import type { Executor } from './executor.ts';
import { tf } from './native/addon.ts';

const copy = (tensors: Tensor[]): Tensor[] => tensors.map((tensor) => tf.clone(tensor));

/** A copy that outlives the caller's scope. */
const hold = (tensors: Tensor[]): Tensor[] => copy(tensors).map((tensor) => tf.keep(tensor));

/** Runs each op as it comes. The tests hold the tracer to these results. */
export const eager: Executor = {
  compile: (fn) => ({
    run: (inputs) => tf.tidy(() => copy(fn(inputs))),
    [Symbol.dispose]() {},
  }),

  loop(spec) {
    let state = hold(spec.state);
    const data = hold(spec.data);
    return {
      run(feeds, steps) {
        let total = 0;
        for (let i = 0; i < steps; i++) {
          const previous = state;
          state = tf.tidy(() => {
            const rows = feeds.map((feed) => tf.gather(feed, tf.scalar(i, 'int32')));
            const next = spec.step(previous, data, rows);
            total += next.loss.dataSync()[0]!;
            return hold(next.state);
          });
          tf.dispose(previous);
        }
        return total;
      },
      state: () => copy(state),
      [Symbol.dispose]: () => tf.dispose([state, data]),
    };
  },
};
