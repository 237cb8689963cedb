import { readFileSync } from 'node:fs';

import { quote } from '@credence/contracts';
import protobuf from 'protobufjs';

/** Only the fields of ONNX's schema that lead to a tensor's place. */
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Model { Graph graph = 7; }
  message Graph { repeated Node nodes = 1; repeated Tensor initializers = 5; }
  message Node { repeated Attribute attributes = 5; }
  message Attribute { Tensor tensor = 5; }
  message Tensor { repeated Entry external = 13; }
  message Entry { string key = 1; string value = 2; }
`);

interface Tensor {
  external: { key: string; value: string }[];
}

interface Model {
  graph: { initializers: Tensor[]; nodes: { attributes: { tensor: Tensor | null }[] }[] };
}

/** The files in which an ONNX model keeps weights, as it names them. */
export function externalFilesOf(path: string): string[] {
  try {
    const { graph } = root.lookupType('Model').decode(readFileSync(path)) as unknown as Model;
    const constants = graph.nodes.flatMap(({ attributes }) =>
      attributes.flatMap(({ tensor }) => tensor ?? []),
    );
    return [...graph.initializers, ...constants]
      .flatMap(({ external }) => external)
      .flatMap(({ key, value }) => (key === 'location' ? value : []));
  } catch {
    throw new Error(`${quote(path)} is not a whole ONNX model. Export or download it again.`);
  }
}
