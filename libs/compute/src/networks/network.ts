import { z } from 'zod';

const size = z.int().positive();
const applied = { name: z.string(), input: z.string() };
const joined = { name: z.string(), sources: z.array(z.string()) };
/** One number for both, or height then width. */
const sides = z.union([size, z.tuple([size, size])]);
/** Top, bottom, left and right. */
const padding = z.tuple([z.int(), z.int(), z.int(), z.int()]);
export type Padding = z.infer<typeof padding>;
const window = { ...applied, size: sides, stride: sides, padding: padding.optional() };

// Images are [batch, height, width, channels]. A window with no `padding` is padded as TensorFlow's "same".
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
    groups: size.optional(),
    /** Needs a stride of 1, and `padding`. */
    dilation: sides.optional(),
  }),
  /** The transpose of a convolution whose input was `height` by `width`. */
  z.object({
    kind: z.literal('convTranspose'),
    ...applied,
    size,
    stride: size,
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
  /** Reorders the axes of a row. */
  z.object({ kind: z.literal('transpose'), ...applied, order: z.array(z.int()) }),
  /** These places on the last axis. */
  z.object({ kind: z.literal('pick'), ...applied, indices: z.array(z.int().nonnegative()) }),
  /** With zeros, unless it mirrors. A negative amount crops. */
  z.object({
    kind: z.literal('pad'),
    ...applied,
    padding,
    mirror: z.enum(['reflect', 'symmetric']).optional(),
  }),
  z.object({
    kind: z.literal('resize'),
    ...applied,
    /** The new height and width: as factors if `relative`, or else in pixels. */
    amounts: z.tuple([z.number().positive(), z.number().positive()]),
    relative: z.boolean(),
    /** What the two grids share: their first pixel, their outer edges, or their corner pixels. */
    align: z.enum(['origin', 'centres', 'corners']),
    /** The first four round to the nearest pixel. */
    method: z.enum(['floor', 'ceil', 'halfDown', 'halfUp', 'linear', 'cubic']),
    /** Whether an image is left as it is when the factors are too small to change its size. */
    skips: z.boolean().optional(),
  }),
  /** Over these axes of a row, which stay with a size of 1. */
  z.object({
    kind: z.literal('reduce'),
    ...applied,
    by: z.enum(['mean', 'sum', 'max']),
    axes: z.array(z.int()),
  }),
  z.object({
    kind: z.literal('map'),
    ...applied,
    by: z.enum([
      'abs',
      'elu',
      'erf',
      'exp',
      'log',
      'reciprocal',
      'rsqrt',
      'sign',
      'softplus',
      'sqrt',
      'square',
      'tanh',
    ]),
  }),
  /** Padding counts toward neither. */
  z.object({ kind: z.literal('maxPool'), ...window }),
  z.object({ kind: z.literal('averagePool'), ...window }),
  z.object({ kind: z.enum(['relu', 'sigmoid', 'flatten', 'globalAveragePool']), ...applied }),
  z.object({ kind: z.literal('dropout'), ...applied, rate: z.number().min(0).lt(1) }),
  /** `concat` joins on the last axis. `stack` flattens each source, to [sources, values, batch]. */
  z.object({ kind: z.enum(['add', 'multiply', 'maximum', 'concat', 'stack']), ...joined }),
  /** Its sources are a condition of ones and zeros, what to take at a one, and what to take elsewhere. */
  z.object({ kind: z.literal('select'), ...joined }),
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
export type LayerOf<Kind> = Extract<Layer, { kind: Kind }>;

/** A graph of named layers, each listed after those that it reads. */
export const network = z.object({ input: z.string(), layers: z.array(layer) });
export type Network = z.infer<typeof network>;

export const pair = (given: z.infer<typeof sides>): [number, number] =>
  typeof given === 'number' ? [given, given] : given;

export const sourcesOf = (each: Layer): string[] =>
  'sources' in each ? each.sources : 'input' in each ? [each.input] : [];
