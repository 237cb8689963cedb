import { z } from 'zod';

const size = z.int().positive();
const applied = { name: z.string(), input: z.string() };

const layer = z.discriminatedUnion('kind', [
  /** [batch, inputs] to [batch, units]. */
  z.object({ kind: z.literal('dense'), ...applied, inputs: size, units: size }),
  /**
   * `members` separate dense layers in one product. The batch is the last axis, where the CPU's
   * vector units like it: [batch, inputs] or [members, inputs, batch] to [members, units, batch].
   */
  z.object({ kind: z.literal('denseStack'), ...applied, members: size, inputs: size, units: size }),
  z.object({ kind: z.literal('relu'), ...applied }),
  z.object({ kind: z.literal('dropout'), ...applied, rate: z.number().min(0).lt(1) }),
  /** A learned tensor that starts at zero and depends on no input. */
  z.object({ kind: z.literal('parameter'), name: z.string(), shape: z.array(size) }),
]);
export type Layer = z.infer<typeof layer>;

/** A graph of named layers, each listed after the one that it reads. */
export const network = z.object({ input: z.string(), layers: z.array(layer) });
export type Network = z.infer<typeof network>;

export interface PerceptronSpec {
  input: string;
  /** The name of the last layer. The hidden ones are `hidden1`, `hidden2` and so on. */
  output: string;
  /** From the input to the output. */
  widths: number[];
  /** Makes this many independent perceptrons, stacked. */
  members?: number;
  /** Which hidden layers have no ReLU, counted from 1. */
  linear?: number[];
}

/** Dense layers with a ReLU between each two. */
export function perceptron({
  input,
  output,
  widths,
  members,
  linear = [],
}: PerceptronSpec): Layer[] {
  const layers: Layer[] = [];
  for (let i = 1; i < widths.length; i++) {
    const name = i === widths.length - 1 ? output : `hidden${i}`;
    const activated = name !== output && !linear.includes(i);
    const dense = {
      name: activated ? `dense${i}` : name,
      input: layers.at(-1)?.name ?? input,
      inputs: widths[i - 1]!,
      units: widths[i]!,
    };
    layers.push(members ? { kind: 'denseStack', members, ...dense } : { kind: 'dense', ...dense });
    if (activated) layers.push({ kind: 'relu', name, input: dense.name });
  }
  return layers;
}

/** Splits a network after a layer. The second part takes that layer's output as its input. */
export function cut({ input, layers }: Network, at: string): [Network, Network] {
  const end = layers.findIndex(({ name }) => name === at) + 1;
  if (end === 0) throw new Error(`The network has no layer ${at}.`);
  const rest = layers.slice(end);
  const known = new Set([at, ...rest.map(({ name }) => name)]);
  const bypass = rest.find((later) => 'input' in later && !known.has(later.input));
  if (bypass) throw new Error(`Cannot cut at ${at}: ${bypass.name} reads an earlier layer.`);
  return [
    { input, layers: layers.slice(0, end) },
    { input: at, layers: rest },
  ];
}
