import type { KernelFunc, SumAttrs, Tensor, TensorInfo } from '@tensorflow/tfjs';

import { replaceGradient } from '../ops/gradients.ts';
import { ops, type Ops } from '../ops/ops.ts';
import { tf } from '../tf.ts';
import { backend } from './backend.ts';
import { filterGradient } from './filter-gradient.ts';
import { randomUniform } from './philox.ts';
import { elementwise } from './shaders.ts';
import { sumMiddle } from './sums.ts';

/** Where `kernel` gives no result, tfjs's own runs. */
function replaceKernel(
  kernelName: string,
  kernel: (inputs: never, attributes: never) => TensorInfo | undefined,
): void {
  const { kernelFunc: usual } = tf.getKernel(kernelName, 'webgpu');
  const kernelFunc: KernelFunc = (call) =>
    kernel(call.inputs as never, call.attrs as never) ?? usual(call);
  tf.unregisterKernel(kernelName, 'webgpu');
  tf.registerKernel({ kernelName, backendName: 'webgpu', kernelFunc });
}

/** For neighbouring axes that are not the last. */
function sum({ x }: { x: TensorInfo }, { axis, keepDims }: SumAttrs): TensorInfo | undefined {
  const axes = tf.util.parseAxisParam(axis, x.shape).toSorted((a, b) => a - b);
  const [first, end] = [axes[0]!, axes.at(-1)! + 1];
  if (x.dtype !== 'float32' || end - first !== axes.length || end === x.shape.length)
    return undefined;
  const [outer, middle, inner] = [
    x.shape.slice(0, first),
    x.shape.slice(first, end),
    x.shape.slice(end),
  ];
  const { sizeFromShape: size } = tf.util;
  return sumMiddle(
    x,
    [size(outer), size(middle), size(inner)],
    [...outer, ...(keepDims ? middle.fill(1) : []), ...inner],
  );
}

/** A shader may read as few as 7 buffers. */
const MOST_INPUTS = 7;

function addMany(tensors: TensorInfo[]): TensorInfo | undefined {
  if (tensors.length <= MOST_INPUTS) return undefined;
  const add = (inputs: object): TensorInfo =>
    tf
      .getKernel('AddN', 'webgpu')
      .kernelFunc({ inputs: inputs as never, backend: backend() }) as TensorInfo;
  const first = add(tensors.slice(0, MOST_INPUTS));
  using _first = { [Symbol.dispose]: () => backend().disposeData(first.dataId) };
  return add([first, ...tensors.slice(MOST_INPUTS)]);
}

/** Replaces what tfjs does on the host, where a recording would miss it, and what it does slowly. */
export function applyRewrites(): void {
  tf.env().set('WEBGPU_USE_NAIVE_CONV2D_TRANSPOSE', false);
  Object.assign(ops, {
    broadcastTo: (x, shape) => elementwise('x', { x }, shape),
    randomUniform,
    randomRow: (x, key, stream) => randomUniform([1, ...x.shape.slice(1)], key, stream),
  } satisfies Partial<Ops>);
  replaceKernel('Conv2DBackpropFilter', filterGradient);
  replaceKernel('Sum', sum);
  replaceKernel('AddN', addMany);
  replaceGradient({
    kernelName: 'Relu',
    outputsToSave: [true],
    gradFunc: (dy, [y]) => ({
      x: () => elementwise('select(0, dy, y > 0)', { dy: dy as Tensor, y: y! }, y!.shape),
    }),
  });
}
