import type { Executor } from '../executor.ts';
import { Graph } from './graph.ts';
import { compileLoop } from './loop.ts';
import { placeholder, Session } from './session.ts';
import { trace } from './trace.ts';

/** Records a function's ops once, then runs them as one native graph. */
export const traced: Executor = {
  compile(fn, examples) {
    const graph = new Graph();
    const inputs = examples.map((example) => placeholder(graph, example));
    const results = trace(graph, inputs, examples, fn).map((value) =>
      // A session cannot return a value that it was fed.
      graph.op('Identity', [value], value.dtype),
    );
    const session = new Session(graph);
    return {
      run: (tensors) => session.run(inputs, tensors, results),
      [Symbol.dispose]: () => session[Symbol.dispose](),
    };
  },
  loop: compileLoop,
};
