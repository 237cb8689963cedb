import { badInput, quote } from '@credence/contracts';

import type { Neighbours } from '../files.ts';
import { isValue } from '../graph/arithmetic.ts';
import { checkWeights, sizeOf } from '../graph/arrays.ts';
import { convert, type Converted } from '../graph/finish.ts';
import type { Value } from '../graph/graph.ts';
import { refuse, refuseUnsupported, theOnly, within } from '../refusals.ts';
import { ARITHMETIC_OPERATORS } from './arithmetic.ts';
import { Call, type Item } from './call.ts';
import { CONSTANT_OPERATORS } from './constants.ts';
import { IMAGE_OPERATORS } from './images.ts';
import { labelsOf } from './names.ts';
import { ModelMessage, type Model, type Node } from './protocol.ts';
import { SHAPE_OPERATORS, staysSqueezed } from './shapes.ts';
import { STATISTICS_OPERATORS } from './statistics.ts';
import { attributesOf, constantOf } from './tensors.ts';
import { WINDOW_OPERATORS } from './windows.ts';

const ON_CONSTANTS = new Map(Object.entries({ ...SHAPE_OPERATORS, ...CONSTANT_OPERATORS }));
const ON_ROWS = new Map(
  Object.entries({
    ...SHAPE_OPERATORS,
    ...ARITHMETIC_OPERATORS,
    ...STATISTICS_OPERATORS,
    ...WINDOW_OPERATORS,
    ...IMAGE_OPERATORS,
  }),
);

const isStandard = ({ domain }: { domain: string }): boolean => ['', 'ai.onnx'].includes(domain);
const opOf = (node: Node): string => (isStandard(node) ? node.op : `${node.domain}.${node.op}`);

function decode(bytes: Uint8Array): Model {
  try {
    const model = ModelMessage.decode(bytes) as unknown as Model;
    if (model.graph.nodes.length > 0 && model.opsets.length > 0) return model;
  } catch {
    // Its fault is told below.
  }
  throw badInput(
    'The file is not an ONNX model, a Keras .h5 or .keras, or a TensorFlow.js model.json, or else it is cut short or damaged.',
  );
}

/** The nodes that a value needs, in the file's order. */
function nodesFor(nodes: Node[], name: string): Node[] {
  const needed = new Set([name]);
  const isNeeded = ({ inputs, outputs }: Node): boolean => {
    if (!outputs.some((output) => output && needed.has(output))) return false;
    for (const input of inputs) needed.add(input);
    return true;
  };
  return nodes.toReversed().filter(isNeeded).toReversed();
}

/** Those whose result changes with the input's values, and not just with its shape. */
function varyingAmong(nodes: Node[], input: string): Set<Node> {
  const names = new Set([input]);
  const varies = ({ op, inputs, outputs }: Node): boolean => {
    const read =
      op === 'CastLike' ? inputs.slice(0, 1) : op === 'Shape' || op === 'Size' ? [] : inputs;
    if (!read.some((name) => names.has(name))) return false;
    for (const output of outputs) if (output) names.add(output);
    return true;
  };
  return new Set(nodes.filter(varies));
}

export function readOnnx(bytes: Uint8Array, neighbours: Neighbours): Converted {
  const { graph, opsets } = decode(bytes);
  const opset = Number(opsets.find(isStandard)?.version);
  const initialisers = new Map(graph.initialisers.map((tensor) => [tensor.name, tensor]));
  checkWeights(graph.initialisers.reduce((sum, { shape }) => sum + sizeOf(shape.map(Number)), 0));
  const input = theOnly(
    graph.inputs.filter(({ name }) => !initialisers.has(name)),
    'input',
    ({ name }) => name,
  );
  // scikit-learn gives the likeliest label beside the probabilities.
  const scores = graph.outputs.filter(
    ({ name }) => !nodesFor(graph.nodes, name).some(({ op }) => op === 'ArgMax'),
  );
  const output = theOnly(
    scores.length > 0 ? scores : graph.outputs,
    'output',
    ({ name }) => name,
  ).name;

  const nodes = nodesFor(graph.nodes, output);
  const varying = varyingAmong(nodes, input.name);
  const operatorOf = (node: Node) => (varying.has(node) ? ON_ROWS : ON_CONSTANTS).get(opOf(node));
  refuseUnsupported(
    'operators',
    nodes.filter((node) => !operatorOf(node)).map(opOf),
    'Export a model without them, in floating point.',
  );
  const labels = labelsOf([...varying]);

  const dimensions = input.type?.tensor?.shape?.dimensions ?? refuse('its input has no shape');
  const [rows, ...declared] = dimensions.map(({ size }) =>
    Number(size) > 0 ? Number(size) : null,
  );
  const [first, last] = [declared[0], declared[2]].map((side) => (side ?? Infinity) <= 4);
  const channelsFirst = declared.length === 3 && (first || (!last && declared[0] !== null));

  return convert(declared, channelsFirst, (x): Value => {
    const items = new Map<string, Item>([[input.name, x]]);
    const itemOf = (name: string): Item => {
      const tensor = initialisers.get(name);
      if (tensor && !items.has(name)) items.set(name, constantOf(tensor, neighbours));
      return items.get(name) ?? refuse(`nothing that is supported gives the value ${quote(name)}`);
    };
    const squeezed = new Set<Item>();
    let computed = 0;
    for (const node of nodes)
      within(`The ${node.op} node ${quote(node.name || node.outputs[0]!)}`, () => {
        x.graph.label = labels.get(node) ?? '';
        const attributes = attributesOf(node.attributes, neighbours);
        const inputs = node.inputs.map((name) => (name ? itemOf(name) : undefined));
        const outputs = node.outputs.filter(Boolean).length;
        const call = new Call({ inputs, attributes, outputs, opset, squeezed }, rows ?? null);
        for (const [i, item] of [operatorOf(node)!(call)].flat().entries()) {
          if (!isValue(item) && !['Identity', 'Reshape'].includes(node.op))
            checkWeights((computed += item.values.length));
          if (isValue(item) && staysSqueezed(node.op, call)) squeezed.add(item);
          items.set(node.outputs[i]!, item);
        }
        attributes.refuseTheRest();
      });
    const result = itemOf(output);
    return isValue(result) ? result : refuse('its output does not depend on its input');
  });
}
