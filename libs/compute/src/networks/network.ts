import { z } from 'zod';

const size = z.int().positive();
const applied = { name: z.string(), input: z.string() };
const joined = { name: z.string(), sources: z.array(z.string()) };
const window = { ...applied, size, stride: size };

// Images are [batch, height, width, channels]. Windows are padded as TensorFlow's "same" pads them.
const layer = z.discriminatedUnion('kind', [
  /** [batch, inputs] to [batch, units]. */
  z.object({ kind: z.literal('dense'), ...applied, inputs: size, units: size }),
  /**
   * `members` separate dense layers in one product. The batch is the last axis, where the CPU's
   * vector units like it: [batch, inputs] or [members, inputs, batch] to [members, units, batch].
   */
  z.object({ kind: z.literal('denseStack'), ...applied, members: size, inputs: size, units: size }),
  z.object({
    kind: z.literal('conv'),
    ...window,
    inputs: size,
    units: size,
    bias: z.boolean().optional(),
  }),
  /** The transpose of a convolution whose input was `height` by `width`. */
  z.object({
    kind: z.literal('convTranspose'),
    ...window,
    inputs: size,
    units: size,
    height: size,
    width: size,
  }),
  z.object({ kind: z.literal('batchNorm'), ...applied, units: size }),
  /** A scale and an offset for each place on the last axis. */
  z.object({ kind: z.literal('affine'), ...applied, units: size }),
  z.object({ kind: z.literal('clip'), ...applied, min: z.number(), max: z.number() }),
  z.object({ kind: z.literal('leakyRelu'), ...applied, slope: z.number() }),
  /** Each pixel's channels, read as [size, size, channels], become a block of pixels. */
  z.object({ kind: z.literal('depthToSpace'), ...applied, size }),
  /** To this shape of one row. */
  z.object({ kind: z.literal('reshape'), ...applied, shape: z.array(size) }),
  z.object({ kind: z.literal('maxPool'), ...window }),
  z.object({ kind: z.enum(['relu', 'sigmoid', 'flatten', 'globalAveragePool']), ...applied }),
  z.object({ kind: z.literal('dropout'), ...applied, rate: z.number().min(0).lt(1) }),
  /** `concat` joins on the last axis. `stack` flattens each source, to [sources, values, batch]. */
  z.object({ kind: z.enum(['add', 'concat', 'stack']), ...joined }),
  /** A learned tensor that depends on no input. It starts within `spread` of `start`. */
  z.object({
    kind: z.literal('parameter'),
    name: z.string(),
    shape: z.array(size),
    start: z.number().default(0),
    spread: z.number().default(0),
  }),
]);
export type Layer = z.infer<typeof layer>;

/** A graph of named layers, each listed after those that it reads. */
export const network = z.object({ input: z.string(), layers: z.array(layer) });
export type Network = z.infer<typeof network>;

export const sourcesOf = (each: Layer): string[] =>
  'sources' in each ? each.sources : 'input' in each ? [each.input] : [];
