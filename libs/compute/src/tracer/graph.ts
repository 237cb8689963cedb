import { DType } from '../native/addon.ts';
import { isList, signatureOf } from '../native/signatures.ts';
import { encodeAttributes, inferAttributes, type Attributes, type Constant } from './attributes.ts';

/** An output of a node, or an argument of a function. */
export interface Value {
  reference: string;
  dtype: number;
}

export interface NodeSpec {
  inputs?: Value[];
  attributes?: Attributes;
  /** The type of each output. */
  outputs?: number[];
  /** Nodes that must run first. */
  after?: string[];
}

/** A TensorFlow graph under construction. */
export class Graph {
  readonly nodes: { name: string; op: string; inputs: string[]; attributes: Attributes }[] = [];
  /** The values in the largest traced tensor. */
  largest = 0;

  node(op: string, spec: NodeSpec): { name: string; outputs: Value[] } {
    const { inputs = [], attributes, outputs = [], after = [] } = spec;
    const signature = signatureOf(op);
    const name = `n${this.nodes.length}`;
    const inferred = inferAttributes(signature, dtypesOf(inputs));
    this.nodes.push({
      name,
      op,
      inputs: [...inputs.map(({ reference }) => reference), ...after.map((node) => `^${node}`)],
      attributes: encodeAttributes(signature, { ...attributes, ...inferred }),
    });
    return {
      name,
      outputs: outputs.map((dtype, index) => ({ reference: this.refer(name, index, op), dtype })),
    };
  }

  /** Adds a node with one output. */
  op(op: string, inputs: Value[], dtype: number, attributes: Attributes = {}): Value {
    return this.node(op, { inputs, attributes, outputs: [dtype] }).outputs[0]!;
  }

  constant(value: Constant): Value {
    return this.op('Const', [], value.dtype, { dtype: value.dtype, value });
  }

  scalar(value: number, dtype: 'int32' | 'float32'): Value {
    const values = dtype === 'int32' ? Int32Array.of(value) : Float32Array.of(value);
    return this.constant({ dtype: DType[dtype], shape: [], values });
  }

  protected refer(node: string, index: number, _op: string): string {
    return `${node}:${index}`;
  }
}

/** The body of a function, which other graphs call by name. */
export class FunctionGraph extends Graph {
  readonly parameters: Value[];

  constructor(dtypes: number[]) {
    super();
    this.parameters = dtypes.map((dtype, i) => ({ reference: `p${i}`, dtype }));
  }

  define(name: string, results: Value[]): object {
    return {
      signature: {
        name,
        inputs: this.parameters.map(({ reference, dtype }) => ({ name: reference, type: dtype })),
        outputs: results.map(({ dtype }, i) => ({ name: `r${i}`, type: dtype })),
      },
      nodes: this.nodes,
      results: Object.fromEntries(results.map(({ reference }, i) => [`r${i}`, reference])),
    };
  }

  /** Inside a function, an output goes by the name that its op's signature gives it. */
  protected override refer(node: string, index: number, op: string): string {
    const { outputs } = signatureOf(op);
    return isList(outputs[0]!)
      ? `${node}:${outputs[0]!.name}:${index}`
      : `${node}:${outputs[index]!.name}:0`;
  }
}

export const dtypesOf = (values: Value[]): number[] => values.map(({ dtype }) => dtype);
