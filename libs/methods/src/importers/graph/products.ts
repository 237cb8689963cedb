import { refuse } from '../refusals.ts';
import { filled, isSame, range, show, sizeOf, type Constant } from './arrays.ts';
import type { Padding, Value } from './graph.ts';
import { depthToSpace, imageOf, pad } from './images.ts';
import { reshape, restored } from './layout.ts';
import { offsetsOf, shapeOf } from './views.ts';
import { frame, sides, type Window } from './windows.ts';

const misfit = (kernel: Constant, value: Value): never =>
  refuse(`weights of shape ${show(kernel.shape)} do not fit rows of shape ${show(shapeOf(value))}`);

/** Multiplies the last axis by a kernel of [inputs, units]. A bias that is added next is folded in. */
export function dense(value: Value, kernel: Constant): Value {
  const shape = shapeOf(value);
  const [given, units] = kernel.shape as [number, number];
  if (kernel.shape.length !== 2 || given !== shape.at(-1)) misfit(kernel, value);
  if (sizeOf(shape) > given) {
    const image = shape.length === 3 ? value : reshape(value, [1, sizeOf(shape) / given, given]);
    const product = conv(image, { ...kernel, shape: [1, 1, given, units] }, { stride: [1, 1] });
    return reshape(product, [...shape.slice(0, -1), units]);
  }
  // The kernel's rows move to where their inputs are stored, whatever order the file flattens in.
  const inputs = sizeOf(value.stored);
  const moved = filled([inputs, units]);
  for (const [row, offset] of offsetsOf(value.axes.at(-1)!).entries())
    for (let i = 0; i < units; i++)
      moved.values[offset * units + i]! += kernel.values[row * units + i]!;
  const layer = { kind: 'dense', input: restored(value, [inputs]).layer, inputs, units } as const;
  const product = value.graph.add(layer, [units], { kernel: moved, bias: filled([units]) });
  return reshape(product, [...shape.slice(0, -1), units]);
}

type Sliding = Omit<Window, 'size'> & { groups?: number };

/** Of a channels-last image, with a kernel of [height, width, inputs of a group, units]. */
export function conv(value: Value, kernel: Constant, { groups = 1, ...window }: Sliding): Value {
  const { graph, layer: input, stored } = imageOf(value);
  const [height, width, share, units] = kernel.shape as [number, number, number, number];
  const inputs = stored[2]!;
  if (kernel.shape.length !== 4 || share * groups !== inputs || units % groups !== 0)
    misfit(kernel, value);
  const size = [height, width];
  // A side of 1 has nothing to spread, and may have a stride, which a dilated layer may not.
  const dilation = size.map((side, axis) => (side === 1 ? 1 : (window.dilation?.[axis] ?? 1)));
  const { settings, shape } = frame(stored, { ...window, size, dilation });
  const layer = {
    kind: 'conv',
    input,
    ...settings,
    inputs,
    units,
    ...(groups > 1 && { groups }),
    ...(dilation.some((step) => step > 1) && { dilation: sides(dilation) }),
  } as const;
  return graph.add(layer, [...shape, units], { kernel });
}

/**
 * A transposed convolution, as a plain one that makes a block of pixels from each, which is faster
 * and holds no image size.
 * @param kernel [height, width, units, inputs].
 * @param crop What is cut from each side of the full result. A negative amount adds to it.
 */
export function convTranspose(
  value: Value,
  kernel: Constant,
  strides: number[],
  crop: Padding,
): Value {
  const [height, width, units, inputs] = kernel.shape as [number, number, number, number];
  const stride = strides[0]!;
  if (kernel.shape.length !== 4) misfit(kernel, value);
  if (!isSame(strides, [stride, stride])) refuse('its two strides differ');
  const [down, across] = [height, width].map((size, axis) => {
    const [before, after] = crop.slice(2 * axis) as [number, number];
    // Output pixel stride * i + phase takes tap phase + before - stride * t from input pixel i + t.
    const first = Math.ceil((before - size + 1) / stride);
    const last = Math.floor((stride - 1 + before) / stride);
    const growth = size - before - after - stride;
    const blocks = Math.ceil(growth / stride);
    const taps = range(last - first + 1, first).map((t) => range(stride, before - stride * t));
    return { taps, padding: [-first, last + blocks], spare: growth - blocks * stride };
  }) as [Phases, Phases];

  const blocks = filled([down.taps.length, across.taps.length, inputs, stride * stride * units]);
  let next = 0;
  for (const rows of down.taps)
    for (const columns of across.taps)
      for (let input = 0; input < inputs; input++)
        for (const row of rows)
          for (const column of columns) {
            const isTap = row >= 0 && row < height && column >= 0 && column < width;
            if (isTap)
              for (let unit = 0; unit < units; unit++)
                blocks.values[next + unit] =
                  kernel.values[((row * width + column) * units + unit) * inputs + input]!;
            next += units;
          }
  const padding = [...down.padding, ...across.padding] as Padding;
  const crops = padding.some((amount) => amount < 0);
  const deep = conv(crops ? pad(value, padding) : value, blocks, {
    stride: [1, 1],
    padding: crops ? [0, 0, 0, 0] : padding,
  });
  return pad(depthToSpace(deep, stride), [0, down.spare, 0, across.spare]);
}

interface Phases {
  taps: number[][];
  padding: number[];
  spare: number;
}
