import { range } from '../graph/arrays.ts';
import type { Padding, Value } from '../graph/graph.ts';
import { depthToSpace, pad, resize, spaceToDepth, type Resizing } from '../graph/images.ts';
import { endingIn, inOrder } from '../graph/layout.ts';
import { refuse } from '../refusals.ts';
import { mixesRows, type Call, type Operators } from './call.ts';
import { onImage } from './windows.ts';

/** Spreads numbers that were given for some axes over all the axes of a row. */
function byAxis(
  call: Call,
  given: number[],
  axes: number[] | undefined,
  usual: number[],
): number[] {
  if (usual.length !== 4 || given.length !== (axes ?? usual).length)
    refuse('it is supported only on images');
  const all = [...usual];
  for (const [i, axis] of (axes ?? range(4)).entries()) all[call.axis(axis)] = given[i]!;
  return all[0] === usual[0] ? all.slice(1) : mixesRows();
}

/** An order that ends in an axis which is left alone, to stand for the channels. */
const leaving = (x: Value, isAlone: (axis: number) => boolean): number[] =>
  endingIn(
    x,
    x.order.findLast(isAlone) ??
      refuse('it changes the height, the width and the channels at once'),
  );

function resized(
  call: Call,
  scales: number[] | undefined,
  how: Pick<Resizing, 'align' | 'method'>,
): Value {
  const [from, axes] = [call.shape(), call.attributes.find<number[]>('axes')];
  const sizes = scales?.length ? undefined : byAxis(call, call.list(3) ?? [], axes, from);
  const factors =
    sizes?.map((size, axis) => size / from[axis + 1]!) ??
    byAxis(
      call,
      scales!,
      axes,
      from.map(() => 1),
    );
  const order = leaving(call.x, (axis) => factors[axis] === 1);
  const spatial = order.slice(0, 2);
  // An export at one size states sizes where the model had a factor, which serves for any size.
  const isFactor = (axis: number): boolean =>
    from[axis + 1]! > 1 &&
    (Number.isInteger(factors[axis]) || Number.isInteger(Math.log2(factors[axis]!)));
  const relative = !sizes || spatial.every(isFactor);
  const amounts = spatial.map((axis) => (relative ? factors : sizes)[axis]!) as [number, number];
  // onnxruntime returns an image whose size would not change, whatever the factors.
  const resizing = { amounts, relative, ...how, skips: true };
  return inOrder(call.x, order, (image) => resize(image, resizing));
}

/** Before opset 11 there was one convention. */
function upsampled(call: Call): Value {
  const scales = call.list(1, 'scales');
  const isNearest = call.attributes.oneOf('mode', 'nearest', 'linear', 'bilinear') === 'nearest';
  if (isNearest && scales?.some((scale) => scale < 1))
    refuse('shrinking to the nearest pixel needs opset 11 or later');
  return resized(call, scales, { align: 'origin', method: isNearest ? 'floor' : 'linear' });
}

const ALIGNMENTS = {
  half_pixel: 'centres',
  pytorch_half_pixel: 'centres',
  asymmetric: 'origin',
  align_corners: 'corners',
  tf_half_pixel_for_nn: 'centres',
} as const;
const ROUNDINGS = {
  round_prefer_floor: 'halfDown',
  round_prefer_ceil: 'halfUp',
  floor: 'floor',
  ceil: 'ceil',
} as const;
const keysOf = <T extends object>(table: T): (keyof T)[] => Object.keys(table) as (keyof T)[];

export const IMAGE_OPERATORS: Operators = {
  Upsample: upsampled,
  Resize(call) {
    if (call.opset < 11) return upsampled(call);
    const { attributes } = call;
    const mode = attributes.oneOf('mode', 'nearest', 'linear', 'cubic');
    const grid = attributes.oneOf('coordinate_transformation_mode', ...keysOf(ALIGNMENTS));
    const rounding = ROUNDINGS[attributes.oneOf('nearest_mode', ...keysOf(ROUNDINGS))];
    attributes.oneOf('antialias', 0);
    attributes.oneOf('keep_aspect_ratio_policy', 'stretch');
    if (mode === 'cubic') {
      attributes.oneOf('cubic_coeff_a', -0.75);
      attributes.oneOf('exclude_outside', 0);
    }
    attributes.ignore(/^(cubic_coeff_a|exclude_outside|extrapolation_value)$/);
    const isShifted = grid === 'tf_half_pixel_for_nn';
    if (isShifted && (mode !== 'nearest' || rounding !== 'floor'))
      refuse(`${grid} is supported only with rounding down`);
    const method = isShifted ? 'halfUp' : mode === 'nearest' ? rounding : mode;
    const result = resized(call, call.list(2), { align: ALIGNMENTS[grid], method });
    if (grid === 'pytorch_half_pixel' && result.stored.slice(0, 2).includes(1))
      refuse(`${grid} is not supported down to one pixel`);
    return result;
  },
  Pad(call) {
    const mode = call.attributes.oneOf('mode', 'constant', 'reflect', 'edge');
    if (call.list(2, 'value')?.[0] && mode === 'constant')
      refuse('it pads with a number other than 0');
    const pads = call.list(1, 'pads')!;
    if (!pads.some(Boolean)) return call.x;
    const [before, after] = [pads.slice(0, pads.length / 2), pads.slice(pads.length / 2)].map(
      (half) =>
        byAxis(
          call,
          half,
          call.list(3),
          call.shape().map(() => 0),
        ),
    ) as [number[], number[]];
    const order = leaving(call.x, (axis) => !before[axis] && !after[axis]);
    const padding = order.slice(0, 2).flatMap((axis) => [before[axis], after[axis]]) as Padding;
    return inOrder(call.x, order, (image) =>
      pad(image, padding, mode === 'constant' ? 'zeros' : mode),
    );
  },
  DepthToSpace: (call) =>
    onImage(call, (image) => {
      const order =
        call.attributes.oneOf('mode', 'DCR', 'CRD') === 'DCR' ? 'blocks' : 'interleaved';
      return depthToSpace(image, call.attributes.get('blocksize'), order);
    }),
  SpaceToDepth: (call) =>
    onImage(call, (image) => spaceToDepth(image, call.attributes.get('blocksize'))),
};
