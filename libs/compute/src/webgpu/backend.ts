import type { Tensor, TypedArray } from '@tensorflow/tfjs';
import { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';

import { OutOfMemory } from '../executor.ts';
import { tf } from '../tf.ts';
import { Buffers } from './buffers.ts';
import { mapNow } from './mapping.ts';

export interface Dispatch {
  pipeline: GPUComputePipeline;
  bindings: GPUBindGroup;
  workgroups: [number, number, number];
}

const TOO_LARGE = /exceeds|larger than the maximum|out of memory/i;

/** tfjs's backend, with reads that block, failures that throw, and kernels that can be recorded. */
export class Backend extends WebGPUBackend {
  readonly buffers: Buffers;
  /** Takes each kernel that runs, while it is set. */
  dispatches: Dispatch[] | undefined;
  #bindings: GPUBindGroup | undefined;
  #failure: Error | undefined;

  constructor(device: GPUDevice, info: GPUAdapterInfo) {
    super(device, info);
    this.buffers = new Buffers(device);
    Object.assign(this, { bufferManager: this.buffers });
    const createBindGroup = device.createBindGroup.bind(device);
    device.createBindGroup = (descriptor) => (this.#bindings = createBindGroup(descriptor));
    // A failed shader or allocation would otherwise leave zeros.
    device.addEventListener('uncapturederror', ({ error }) => {
      const tooLarge = error instanceof GPUOutOfMemoryError || TOO_LARGE.test(error.message);
      this.#failure ??= new (tooLarge ? OutOfMemory : Error)(`WebGPU failed: ${error.message}`);
    });
  }

  /** Submits the kernels that are waiting, and throws if anything has failed. */
  flush(): void {
    this.ensureCommandEncoderReady();
    this.endComputePassEncoder();
    this.submitQueue();
    const failure = this.#failure;
    if (!failure) return;
    this.#failure = undefined;
    this.buffers.dispose();
    throw failure;
  }

  submit(encode: (encoder: GPUCommandEncoder) => void): void {
    const encoder = this.device.createCommandEncoder();
    encode(encoder);
    this.queue.submit([encoder.finish()]);
  }

  bufferOf({ dataId }: Tensor): GPUBuffer {
    this.uploadToGPU(dataId);
    return this.tensorMap.get(dataId).resource as GPUBuffer;
  }

  /** Waits for all the work that has been submitted. */
  download(buffer: GPUBuffer): ArrayBuffer {
    this.flush();
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const staging = this.buffers.acquireBuffer(buffer.size, usage);
    this.submit((encoder) => encoder.copyBufferToBuffer(buffer, staging));
    const mapped = mapNow(staging);
    this.flush();
    if (!mapped) throw new Error('WebGPU lost its device.');
    const bytes = staging.getMappedRange().slice(0);
    staging.unmap();
    this.buffers.releaseBuffer(staging);
    return bytes;
  }

  override readSync(dataId: object): TypedArray {
    const data = this.tensorMap.get(dataId);
    if (data.resource && this.dispatches)
      throw new Error('Cannot read a recorded value: the recording would keep it for every call.');
    data.values ??= tf.util.convertBackendValuesAndArrayBuffer(
      this.download(data.resource as GPUBuffer),
      data.dtype,
    );
    return data.values as TypedArray;
  }

  override runWebGPUProgram(
    ...args: Parameters<WebGPUBackend['runWebGPUProgram']>
  ): ReturnType<WebGPUBackend['runWebGPUProgram']> {
    const [program] = args;
    const most = this.device.limits.maxComputeWorkgroupsPerDimension;
    if (program.dispatchLayout.y && Math.max(...program.dispatch) > most)
      throw new OutOfMemory('A kernel has more workgroups than WebGPU allows.');
    this.#bindings = undefined;
    const output = super.runWebGPUProgram(...args);
    const pipeline = program.pipeline as GPUComputePipeline;
    const bindings = this.#bindings as GPUBindGroup | undefined;
    if (bindings) this.dispatches?.push({ pipeline, bindings, workgroups: program.dispatch });
    return output;
  }
}

export const backend = (): Backend => tf.backend() as Backend;
