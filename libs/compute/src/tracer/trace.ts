import type { Tensor } from '@tensorflow/tfjs';

import { backend, idOf, tf, type Binding } from '../native/addon.ts';
import { nativeOp } from '../native/ops.ts';
import { signatureOf } from '../native/signatures.ts';
import type { Graph, Value } from './graph.ts';

/** Runs `fn` once on `examples`, which stand for `inputs`, and copies its ops into `graph`. */
export function trace(
  graph: Graph,
  inputs: Value[],
  examples: Tensor[],
  fn: (inputs: Tensor[]) => Tensor[],
): Value[] {
  let results: Value[] = [];
  tf.tidy(() => {
    // Fresh handles keep two equal examples apart, and have no JavaScript copy to read unnoticed.
    const tensors = examples.map((example) => nativeOp('Identity', example));
    const recorder = new Recorder(graph, backend.binding);
    for (const [i, value] of inputs.entries()) recorder.bind(idOf(tensors[i]!), value);
    using _recording = recorder.attach();
    using _guard = refuseJavaScriptRandomness();
    results = fn(tensors).map((tensor) => recorder.source(idOf(tensor))());
  });
  return results;
}

class Recorder {
  readonly #graph: Graph;
  readonly #binding: Binding;
  /** How to add each tensor to the graph. Nothing is added until a result needs it. */
  readonly #sources = new Map<number, () => Value>();
  /** The tensors that depend on an input. */
  readonly #traced = new Set<number>();

  constructor(graph: Graph, binding: Binding) {
    this.#graph = graph;
    this.#binding = binding;
  }

  bind(id: number, value: Value): void {
    this.#sources.set(id, () => value);
    this.#traced.add(id);
  }

  /** A tensor that no recorded op made is a constant. It is copied now, before it is disposed of. */
  source(id: number): () => Value {
    if (!this.#sources.has(id)) {
      const { id: copy, dtype, shape } = this.#binding.executeOp('Identity', [], [id], 1)[0]!;
      const values = this.#binding.tensorDataSync(copy);
      this.#binding.deleteTensor(copy);
      this.#sources.set(
        id,
        once(() => this.#graph.constant({ dtype, shape, values })),
      );
    }
    return this.#sources.get(id)!;
  }

  /** Stands between tfjs and the addon until disposed of. */
  attach(): Disposable {
    backend.binding = Object.create(this.#binding, {
      executeOp: { value: this.#executeOp },
      tensorDataSync: { value: this.#read },
    });
    return { [Symbol.dispose]: () => (backend.binding = this.#binding) };
  }

  readonly #executeOp: Binding['executeOp'] = (op, attributes, inputIds, count) => {
    if (signatureOf(op).stateful) throw new Error(`Cannot trace ${op}: it has hidden state.`);
    const outputs = this.#binding.executeOp(op, attributes, inputIds, count);
    const sources = inputIds.map((id) => this.source(id));
    const node = once(() =>
      this.#graph.node(op, {
        inputs: sources.map((source) => source()),
        attributes: Object.fromEntries(attributes.map(({ name, value }) => [name, value])),
        outputs: outputs.map(({ dtype }) => dtype),
      }),
    );
    const traced = inputIds.some((id) => this.#traced.has(id));
    for (const [i, { id, shape }] of outputs.entries()) {
      this.#sources.set(id, () => node().outputs[i]!);
      if (!traced) continue;
      this.#traced.add(id);
      this.#graph.largest = Math.max(this.#graph.largest, tf.util.sizeFromShape(shape));
    }
    return outputs;
  };

  readonly #read: Binding['tensorDataSync'] = (id) => {
    if (this.#traced.has(id)) {
      throw new Error('Cannot read a traced value: the graph would keep this one for every call.');
    }
    return this.#binding.tensorDataSync(id);
  };
}

/** These ops draw in JavaScript, so a graph would repeat one draw for ever. */
const RANDOM_OP = /^(rand|dropout|truncatedNormal|multinomial)/;

/** Every tfjs op opens a scope under its own name, which is the only trace that these leave. */
function refuseJavaScriptRandomness(): Disposable {
  const engine = tf.engine();
  const startScope = engine.startScope.bind(engine);
  engine.startScope = (name) => {
    if (name && RANDOM_OP.test(name)) {
      throw new Error(`Cannot trace tf.${name.replace('__op', '')}: use a stateless random op.`);
    }
    startScope(name);
  };
  return { [Symbol.dispose]: () => Reflect.deleteProperty(engine, 'startScope') };
}

function once<T extends object>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
