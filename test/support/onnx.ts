import { ModelMessage } from '../../libs/methods/src/importers/onnx/protocol.ts';

type Node = [op: string, inputs: string[], attributes?: object, name?: string];

const attributeOf = ([name, value]) => {
  if (typeof value === 'string') return { name, type: 3, text: value };
  return Array.isArray(value) ? { name, type: 7, ints: value } : { name, type: 2, int: value };
};

const portOf = ([name, shape]) => ({
  name,
  type: { tensor: { type: 1, shape: { dimensions: shape.map((size) => ({ size })) } } },
});

/**
 * An ONNX file in which the nodes' outputs are named 0, 1 and so on.
 * @param inputs A size of 0 is free.
 */
export const onnxFile = ({
  nodes = [] as Node[],
  inputs = { x: [1, 2] } as object,
  weights = [] as object[],
  opset = 17,
  outputs = [String(nodes.length - 1)],
}): Uint8Array =>
  ModelMessage.encode({
    irVersion: 9,
    opsets: [{ version: opset }],
    graph: {
      nodes: nodes.map(([op, sources, attributes = {}, name], i) => ({
        op,
        name,
        inputs: sources,
        outputs: [String(i)],
        attributes: Object.entries(attributes).map(attributeOf),
      })),
      initialisers: weights.map((weight) => ({ type: 1, ...weight })),
      inputs: Object.entries(inputs).map(portOf),
      outputs: outputs.map((name) => ({ name })),
    },
  }).finish();
