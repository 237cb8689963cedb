import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import type { Tensor } from '@tensorflow/tfjs';

import { adopt, backend, dtypeOf, idOf } from '../native/addon.ts';
import { SavedModel } from '../native/protocol.ts';
import type { Graph, Value } from './graph.ts';

const TAG = 'serve';
/** The version of TensorFlow's graph semantics that the tracer writes. */
const GRAPH_VERSION = 1087;

/** A finished graph, loaded into TensorFlow. */
export class Session implements Disposable {
  readonly #id: number;

  constructor({ nodes }: Graph, functions: object[] = []) {
    const graph = { nodes, library: { functions }, versions: { producer: GRAPH_VERSION } };
    const model = { schemaVersion: 1, metaGraphs: [{ info: { tags: [TAG] }, graph }] };
    // The addon loads graphs only from a folder.
    using folder = mkdtempDisposableSync(join(tmpdir(), 'credence-graph-'));
    writeFileSync(join(folder.path, 'saved_model.pb'), SavedModel.encode(model).finish());
    this.#id = backend.binding.loadSavedModel(folder.path, TAG);
  }

  /** Blocks the event loop until the results are ready. */
  run(placeholders: Value[], inputs: Tensor[], results: Value[]): Tensor[] {
    return backend.binding
      .runSavedModel(this.#id, inputs.map(idOf), names(placeholders), names(results))
      .map(adopt);
  }

  [Symbol.dispose](): void {
    backend.binding.deleteSavedModel(this.#id);
  }
}

const names = (values: Value[]): string => values.map(({ reference }) => reference).join(',');

/** An input of a session, like `example`. In `shape`, -1 is any size. */
export function placeholder(graph: Graph, example: Tensor, shape = example.shape): Value {
  const dtype = dtypeOf(example);
  return graph.op('Placeholder', [], dtype, { dtype, shape });
}
