import { isDeepStrictEqual } from 'node:util';

import type { Tensor } from '@tensorflow/tfjs';

import type { Compiled, Executor } from '../executor.ts';
import { Graph, type Value } from './graph.ts';
import { compileLoop } from './loop.ts';
import { placeholder, Session } from './session.ts';
import { trace } from './trace.ts';

type Fn = (inputs: Tensor[]) => Tensor[];

interface Recording {
  graph: Graph;
  inputs: Value[];
  results: Value[];
}

function record(fn: Fn, examples: Tensor[], shapes?: number[][]): Recording {
  const graph = new Graph();
  const inputs = examples.map((example, i) => placeholder(graph, example, shapes?.[i]));
  const results = trace(graph, inputs, examples, fn).map((value) =>
    // A session cannot return a value that it was fed.
    graph.op('Identity', [value], value.dtype),
  );
  return { graph, inputs, results };
}

function load({ graph, inputs, results }: Recording): Compiled {
  const session = new Session(graph);
  return {
    largest: graph.largest,
    run: (tensors) => session.run(inputs, tensors, results),
    [Symbol.dispose]: () => session[Symbol.dispose](),
  };
}

/** Traces again whenever the shapes change. */
function perShape(fn: Fn): Compiled {
  let latest: { shapes: number[][]; compiled: Compiled } | undefined;
  const release = (): void => latest?.compiled[Symbol.dispose]();
  return {
    run(tensors) {
      const shapes = tensors.map(({ shape }) => shape);
      if (!isDeepStrictEqual(shapes, latest?.shapes)) {
        const compiled = load(record(fn, tensors));
        release();
        latest = { shapes, compiled };
      }
      return latest!.compiled.run(tensors);
    },
    [Symbol.dispose]: release,
  };
}

/** Records a function's ops once, then runs them as one native graph. */
export const traced: Executor = {
  compile(fn, examples, others) {
    if (!others) return load(record(fn, examples));
    const shapes = examples.map(({ shape }, i) =>
      shape.map((size, axis) => (size === others[i]!.shape[axis] ? size : -1)),
    );
    // A graph that is the same at two sizes holds no size, and so serves them all.
    const [first, second] = [record(fn, examples, shapes), record(fn, others, shapes)];
    return isDeepStrictEqual(first.graph.nodes, second.graph.nodes) ? load(first) : perShape(fn);
  },
  loop: compileLoop,
};
