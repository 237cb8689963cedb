import type { DataType, Tensor, TensorInfo } from '@tensorflow/tfjs';
import { webgpu_util } from '@tensorflow/tfjs-backend-webgpu';

import { tf } from '../tf.ts';
import { backend } from './backend.ts';

export interface Shader {
  /** Each is an array in the code, under its name here. */
  inputs: Record<string, TensorInfo>;
  shape: number[];
  /** The body of a function of `index`, which writes to `result`. It is compiled once for each text. */
  code: string;
  helpers?: string;
  /** How many values `index` takes. By default, one for each of the result's. */
  threads?: number;
  dtype?: DataType;
}

export function runShader({
  inputs,
  shape,
  code,
  helpers = '',
  threads,
  dtype = 'float32',
}: Shader): TensorInfo {
  const count = threads ?? tf.util.sizeFromShape(shape);
  const workgroupSize: [number, number, number] = [64, 1, 1];
  const source = `${helpers} fn main(index: i32) { if (index >= uniforms.threads) { return; } ${code} }`;
  return backend().runWebGPUProgram(
    {
      variableNames: Object.keys(inputs),
      outputShape: shape,
      shaderKey: source,
      uniforms: 'threads: i32,',
      workgroupSize,
      dispatchLayout: webgpu_util.flatDispatchLayout(shape),
      dispatch: [Math.ceil(count / workgroupSize[0]), 1, 1],
      getUserCode: () => source,
    },
    Object.values(inputs),
    dtype,
    [{ type: 'int32', data: [count] }],
  );
}

/** The result has no gradient. */
export const shade = (shader: Shader): Tensor =>
  tf.engine().makeTensorFromTensorInfo(runShader(shader));

/** One kernel for a whole formula of the inputs' values, which are broadcast to `shape`. */
export function elementwise(
  formula: string,
  inputs: Record<string, Tensor>,
  shape: number[],
): Tensor {
  const reads = Object.keys(inputs).map(
    (name) => `let ${name} = getIn${name}ByOutputIndex(index);`,
  );
  return shade({
    inputs: Object.fromEntries(
      Object.entries(inputs).map(([name, tensor]) => [`In${name}`, tensor]),
    ),
    shape,
    code: `${reads.join(' ')} result[index] = ${formula};`,
  });
}
