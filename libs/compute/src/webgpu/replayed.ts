import type { Tensor } from '@tensorflow/tfjs';

import { eager, hold } from '../eager.ts';
import type { Compiled, Executor, Loop, LoopSpec } from '../executor.ts';
import { tf } from '../tf.ts';
import { backend } from './backend.ts';
import { record, snapshot } from './recording.ts';

/** Waiting for the device this often bounds the work that is queued for it. */
const STEPS_AHEAD = 64;

const buffersOf = (tensors: Tensor[]): GPUBuffer[] =>
  tensors.map((tensor) => backend().bufferOf(tensor));

function compile(fn: (inputs: Tensor[]) => Tensor[], examples: Tensor[]): Compiled {
  const recording = record(fn, examples);
  const inputs = buffersOf(recording.inputs);
  let latest = examples.map(({ dataId }) => dataId);
  return {
    run(tensors) {
      const given = buffersOf(tensors);
      backend().flush();
      backend().submit((encoder) => {
        // Weights are usually those of the last call.
        for (const [i, { dataId }] of tensors.entries())
          if (dataId !== latest[i]) encoder.copyBufferToBuffer(given[i]!, inputs[i]!);
        recording.play(encoder);
      });
      latest = tensors.map(({ dataId }) => dataId);
      return recording.outputs.map(snapshot);
    },
    [Symbol.dispose]: () => recording[Symbol.dispose](),
  };
}

function loop(spec: LoopSpec): Loop {
  const gpu = backend();
  using stack = new DisposableStack();
  const data = stack.adopt(hold(spec.data), tf.dispose);
  const resident = buffersOf(data);
  const carried = 1 + spec.state.length;
  const examples = spec.feeds.map(({ shape, dtype }) => tf.zeros(shape.slice(1), dtype));
  const recording = stack.use(
    record(
      ([total, ...tensors]) => {
        const next = spec.step(tensors.slice(0, carried - 1), data, tensors.slice(carried - 1));
        return [tf.add(total!, next.loss), ...next.state];
      },
      [tf.scalar(0), ...spec.state, ...examples],
    ),
  );
  const [inputs, outputs] = [buffersOf(recording.inputs), buffersOf(recording.outputs)];
  const [total, rows] = [inputs[0]!, inputs.slice(carried)];

  function takeStep(encoder: GPUCommandEncoder, feeds: GPUBuffer[], step: number): void {
    for (const [i, row] of rows.entries())
      encoder.copyBufferToBuffer(feeds[i]!, step * row.size, row, 0, row.size);
    recording.play(encoder);
    for (const [i, output] of outputs.entries()) encoder.copyBufferToBuffer(output, inputs[i]!);
  }

  return Object.assign(stack.move(), {
    run(tensors: Tensor[], steps: number) {
      const feeds = buffersOf(tensors);
      gpu.flush();
      gpu.submit((encoder) => encoder.clearBuffer(total));
      for (let step = 0; step < steps; step++) {
        gpu.submit((encoder) => takeStep(encoder, feeds, step));
        if ((step + 1) % STEPS_AHEAD === 0) gpu.download(total);
      }
      return new Float32Array(gpu.download(total))[0]!;
    },
    load(tensors: Tensor[]) {
      const next = buffersOf(tensors);
      gpu.flush();
      gpu.submit((encoder) => {
        for (const [i, buffer] of next.entries()) encoder.copyBufferToBuffer(buffer, resident[i]!);
      });
    },
    state: () => recording.inputs.slice(1, carried).map(snapshot),
  });
}

/**
 * Runs a function eagerly once, and after that repeats its kernels, since choosing them takes
 * JavaScript far longer than running them takes a GPU. Inputs of changing sizes always run eagerly.
 */
export const replayed: Executor = {
  compile: (fn, examples, others) => (others ? eager.compile(fn, examples) : compile(fn, examples)),
  loop,
};
