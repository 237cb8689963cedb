import { isDeepStrictEqual } from 'node:util';

import { network, renamed, type Model } from '@credence/compute';
import { badInput, messageOf, quote, type NamedArrays } from '@credence/contracts';

import { refuse } from '../refusals.ts';
import { show, sizeOf } from './arrays.ts';
import { folded } from './fold.ts';
import { Graph, type Value } from './graph.ts';
import { lay, reshape } from './layout.ts';
import { namesOf } from './names.ts';
import { permute, shapeOf } from './views.ts';

export interface Converted {
  model: Model;
  /** Of one row. An image is [height, width, channels], with null where any size will do. */
  inputShape: (number | null)[];
  /** The name of the last layer. */
  output: string;
  /** What was cut from the end, to leave logits. */
  endsIn: 'softmax' | 'sigmoid' | null;
}

/** The sizes at which a model with a free height and width is read. Many halvings leave them whole. */
const PROBES = [
  [256, 320],
  [384, 512],
];

/**
 * @param declared The shape of an input row, as the file has it.
 * @param connect Gives the model's output for this input.
 */
export function convert(
  declared: (number | null)[],
  channelsFirst: boolean,
  connect: (x: Value) => Value,
): Converted {
  const inputShape = inputShapeOf(declared, channelsFirst);
  const anySize = inputShape.includes(null);
  const at = (probe: number[]): Omit<Converted, 'inputShape'> => {
    const sized = (shape: (number | null)[]): number[] =>
      shape.map((side, axis) => side ?? probe[axis]!);
    const x = Object.assign(new Graph(), { channelsFirst, anySize }).valueOf(
      'x',
      sized(inputShape),
    );
    return finish(connect(channelsFirst ? permute(x, [2, 0, 1]) : reshape(x, sized(declared))));
  };
  if (!anySize) return { ...at([]), inputShape };

  const advice = 'If it takes only one size, export it with a fixed height and width';
  try {
    const [first, second] = PROBES.map(at);
    if (isDeepStrictEqual(first, second)) return { ...first!, inputShape };
  } catch (error) {
    if (!/ shapes? \[/.test(messageOf(error))) throw error;
    throw badInput(
      `${messageOf(error)} Its input is of any size, and was tried at ${PROBES[0]!.join(' x ')}. ${advice}.`,
    );
  }
  return refuse(`what it computes depends on the size of its input. ${advice}`);
}

function inputShapeOf(declared: (number | null)[], channelsFirst: boolean): (number | null)[] {
  // Two axes are a grey image, unless one of them is there only for a one-dimensional convolution.
  const grey = declared.includes(1)
    ? [declared.find((side) => side !== 1) ?? (declared.includes(null) ? null : 1)]
    : [...declared, 1];
  const shape =
    declared.length === 2 ? grey : channelsFirst ? [...declared.slice(1), declared[0]!] : declared;
  if ([1, 3].includes(shape.length) && shape.at(-1) !== null) return shape;
  throw badInput(
    `The model's input has the shape [${['batch', ...declared].map((side) => side ?? '?').join(', ')}]. It must be a batch of vectors of a fixed length, or of images with a fixed number of channels.`,
  );
}

function finish(result: Value): Omit<Converted, 'inputShape'> {
  const { graph } = result;
  const shape = shapeOf(result);
  const isVector = shape.filter((side) => side > 1).length <= 1;
  if (!isVector && shape.length !== 3)
    refuse(`its output rows have the shape ${show(shape)}, which is neither a vector nor an image`);
  const ending = graph.endings.get(result.layer);
  const cut = isVector || ending?.kind === 'softmax' ? ending : undefined;
  const { layer, stored } = cut?.logits ?? result;
  // Two probabilities may have come from one logit.
  const kept =
    sizeOf(stored) === sizeOf(result.stored) ? { ...result, layer } : graph.valueOf(layer, stored);
  graph.label = 'output';
  const last = lay(
    isVector
      ? reshape(kept, [sizeOf(shapeOf(kept))])
      : graph.channelsFirst
        ? permute(kept, [1, 2, 0])
        : kept,
  );
  if (last.layer === 'x') refuse('it computes nothing');

  const steps = folded(graph.steps, last.layer);
  const names = namesOf(steps);
  const layers = renamed(
    { input: 'x', layers: steps.map((step) => step.layer) },
    (id) => names.get(id) ?? id,
  );
  const parsed = network.safeParse({ input: 'x', layers });
  if (!parsed.success) {
    const [, position, setting] = parsed.error.issues[0]!.path;
    refuse(
      `the ${String(setting)} of its layer ${quote(layers[position as number]!.name)} is not valid`,
    );
  }
  const weights: NamedArrays = {};
  for (const [i, step] of steps.entries())
    for (const [part, array] of Object.entries(step.weights)) {
      const { name } = layers[i]!;
      const values =
        array.values instanceof Float32Array ? array.values : Float32Array.from(array.values);
      if (!values.every(Number.isFinite))
        refuse(
          `its layer ${quote(name)} has weights that are not finite numbers. Its training may have diverged`,
        );
      weights[`${name}.${part}`] = { shape: array.shape, values };
    }
  return {
    model: { network: parsed.data, weights },
    output: names.get(last.layer)!,
    endsIn: cut?.kind ?? null,
  };
}
