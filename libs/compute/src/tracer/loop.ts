import type { Tensor } from '@tensorflow/tfjs';

import type { Loop, LoopSpec } from '../executor.ts';
import { backend, DType, dtypeOf, tf } from '../native/addon.ts';
import { gatherRows } from '../native/ops.ts';
import { dtypesOf, FunctionGraph, Graph, type Value } from './graph.ts';
import { placeholder, Session } from './session.ts';
import { trace } from './trace.ts';

/**
 * Compiles many steps into one call. Between calls, state and data stay on the device in
 * resource variables, so only the feeds go in and only the loss comes out.
 */
export function compileLoop(spec: LoopSpec): Loop {
  const graph = new Graph();
  const resident = [...spec.state, ...spec.data];
  const variables = resident.map((tensor, i) => variable(graph, tensor, `v${i}`));
  const read = variables.map(({ handle, dtype }) =>
    graph.op('ReadVariableOp', [handle], dtype, { dtype }),
  );
  /** Returns `result` once the variables from `first` on hold `values`. */
  const store = (values: Value[], result: Value, first = 0): Value => {
    const after = values.map(
      (value, i) =>
        graph.node('AssignVariableOp', { inputs: [variables[first + i]!.handle, value] }).name,
    );
    return graph.node('Identity', { inputs: [result], outputs: [result.dtype], after }).outputs[0]!;
  };

  const initial = resident.map((tensor) => placeholder(graph, tensor));
  const initialised = store(initial, graph.scalar(0, 'float32'));
  const data = initial.slice(spec.state.length);
  const loaded = store(data, graph.scalar(0, 'float32'), spec.state.length);

  const steps = graph.op('Placeholder', [], DType.int32, { dtype: DType.int32, shape: [] });
  const feeds = spec.feeds.map((feed) => placeholder(graph, feed));
  const { functions, byXla } = defineLoop(spec);
  const outputs = [DType.float32, ...spec.state.map(dtypeOf)];
  const [loss, ...state] = graph.node('PartitionedCall', {
    inputs: [steps, ...read, ...feeds],
    attributes: { f: 'loop', Tout: outputs, _XlaMustCompile: byXla },
    outputs,
  }).outputs;
  const total = store(state, loss!);

  const session = new Session(graph, functions);
  tf.dispose(session.run(initial, resident, [initialised]));
  return {
    run: (tensors, count) =>
      tf.tidy(() => {
        const inputs = [tf.scalar(count, 'int32'), ...tensors];
        return session.run([steps, ...feeds], inputs, [total])[0]!.dataSync()[0]!;
      }),
    load: (tensors) => tf.dispose(session.run(data, tensors, [loaded])),
    state: () =>
      tf.tidy(() => session.run([steps], [tf.scalar(0, 'int32')], read.slice(0, state.length))),
    [Symbol.dispose]: () => session[Symbol.dispose](),
  };
}

function variable(graph: Graph, like: Tensor, name: string): { handle: Value; dtype: number } {
  const dtype = dtypeOf(like);
  const attributes = { dtype, shape: like.shape, shared_name: name };
  return { handle: graph.op('VarHandleOp', [], DType.resource, attributes), dtype };
}

/** Defines `loop(steps, ...state, ...data, ...feeds)`, which returns the summed loss and the state. */
function defineLoop(spec: LoopSpec): { functions: object[]; byXla: boolean } {
  const dtypes = [...spec.state, ...spec.data, ...spec.feeds].map(dtypeOf);
  // Carried from step to step: the step's index, the number of steps, the loss, then the tensors.
  const carried = [DType.int32, DType.int32, DType.float32, ...dtypes];

  const step = new FunctionGraph(carried);
  const results = traceStep(spec, step);
  // oneDNN runs convolutions far faster than XLA does. On a GPU, XLA would need CUDA's compiler.
  const byXla = !backend.isUsingGpuDevice && !step.nodes.some(({ op }) => /conv/i.test(op));

  const more = new FunctionGraph(carried);
  const below = more.op('Less', more.parameters.slice(0, 2), DType.bool);

  const loop = new FunctionGraph([DType.int32, ...dtypes]);
  const [steps, ...tensors] = loop.parameters;
  const inputs = [loop.scalar(0, 'int32'), steps!, loop.scalar(0, 'float32'), ...tensors];
  const { outputs } = loop.node('StatelessWhile', {
    inputs,
    // Outside XLA the body must be inlined, or batch norm and ReLU are fused into an op with no kernel.
    attributes: {
      cond: 'more',
      body: 'step',
      parallel_iterations: 1,
      _lower_using_switch_merge: !byXla,
    },
    outputs: dtypesOf(inputs),
  });

  const functions = [
    step.define('step', results),
    more.define('more', [below]),
    loop.define('loop', outputs.slice(2, 3 + spec.state.length)),
  ];
  return { functions, byXla };
}

function traceStep(spec: LoopSpec, body: FunctionGraph): Value[] {
  const counters = [tf.scalar(0, 'int32'), tf.scalar(0, 'int32'), tf.scalar(0)];
  using _counters = { [Symbol.dispose]: () => tf.dispose(counters) };
  const examples = [...counters, ...spec.state, ...spec.data, ...spec.feeds];
  return trace(body, body.parameters, examples, ([index, steps, total, ...tensors]) => {
    const state = tensors.splice(0, spec.state.length);
    const data = tensors.splice(0, spec.data.length);
    const rows = tensors.map((feed) => gatherRows(feed, index!));
    const next = spec.step(state, data, rows);
    const nextIndex = tf.add(index!, tf.scalar(1, 'int32'));
    return [nextIndex, steps!, tf.add(total!, next.loss), ...next.state, ...data, ...tensors];
  });
}
