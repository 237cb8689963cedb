import type { Tensor } from '@tensorflow/tfjs';

import { hold } from '../eager.ts';
import { tf } from '../tf.ts';
import { backend, type Dispatch } from './backend.ts';

/** The kernels of one eager call, which run again on whatever its inputs' buffers hold by then. */
export interface Recording extends Disposable {
  inputs: Tensor[];
  outputs: Tensor[];
  play(encoder: GPUCommandEncoder): void;
}

/** A tensor with a buffer of its own, which later writes to the original leave alone. */
export function snapshot(tensor: Tensor): Tensor {
  const gpu = backend();
  return gpu.createTensorFromGPUData({ buffer: gpu.bufferOf(tensor) }, tensor.shape, tensor.dtype);
}

export function record(fn: (inputs: Tensor[]) => Tensor[], examples: Tensor[]): Recording {
  const gpu = backend();
  const dispatches: Dispatch[] = [];
  using stack = new DisposableStack();
  const keep = (make: () => Tensor[]): Tensor[] =>
    stack.adopt(
      tf.tidy(() => hold(make())),
      tf.dispose,
    );
  const inputs = keep(() => examples.map(snapshot));
  gpu.flush();

  const reserve = stack.use(gpu.buffers.reserve());
  gpu.dispatches = dispatches;
  let outputs: Tensor[];
  try {
    outputs = keep(() => fn(inputs));
  } finally {
    gpu.dispatches = undefined;
    reserve.end();
    // If this throws, it has the cause of whatever `fn` threw.
    gpu.flush();
  }
  return Object.assign(stack.move(), {
    inputs,
    outputs,
    play(encoder: GPUCommandEncoder) {
      const pass = encoder.beginComputePass();
      for (const { pipeline, bindings, workgroups } of dispatches) {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindings);
        pass.dispatchWorkgroups(...workgroups);
      }
      pass.end();
    },
  });
}
