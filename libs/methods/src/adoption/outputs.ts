import {
  badInput,
  messageOf,
  outputClasses,
  plural,
  quoteAll,
  type ImportOptions,
  type NamedProfile,
} from '@credence/contracts';
import { inputShapeOf, type Reading } from '@credence/data';

import { sizeOf } from '../importers/graph/arrays.ts';
import type { ReadModel } from '../importers/read-model.ts';
import { extend, outputShape, shapeText, type Chain } from './chain.ts';
import { affine, reorder, reshape } from './links.ts';

interface Ending extends Pick<ReadModel, 'endsIn'> {
  reading: Reading;
  dataset: NamedProfile;
  options: ImportOptions;
}

type Ended = Chain & { reading: Reading };

/** Ends a chain in [batch, count]. */
function flattened(chain: Chain, { reading, dataset }: Ending): [Chain, count: number] {
  const input = inputShapeOf(reading.preprocessing);
  let shape: number[];
  try {
    shape = outputShape(chain, input);
  } catch (error) {
    throw badInput(
      `The model fails on an input of ${shapeText(input)}.${input.length > 1 ? ' Give the size that it was trained at with --set size=H,W.' : ''} ${messageOf(error).split('\n')[0]}`,
    );
  }
  if (shape.filter((size) => size > 1).length > 1) {
    throw badInput(
      `${dataset.reference} is for ${dataset.profile.task}, but the model gives an image of ${shapeText(shape)}. If it enlarges images, import it on a dataset that was added with --task super-resolution.`,
    );
  }
  const count = sizeOf(shape);
  return [extend(chain, reshape('output/flat', shape, [count])), count];
}

/** Logits in the order of the dataset's classes, and then of any that only the model knows. */
export function endInLogits(chain: Chain, ending: Ending): Ended {
  const { dataset, options, reading } = ending;
  const [flat, count] = flattened(chain, ending);
  const outputs = outputClasses(options, dataset);
  const classes = [...new Set([...reading.classes, ...outputs])];
  // A lone output z is for the second class, and softmax(0, z) = (1 - sigmoid z, sigmoid z).
  const given = count === 1 && outputs.length === 2 ? outputs.slice(1) : outputs;
  if (given.length !== count) {
    const source = options.classes.length > 0 ? 'option classes names' : `${dataset.reference} has`;
    throw badInput(
      `The model has ${plural(count, 'output')}, but ${source} ${outputs.length} classes: ${quoteAll(outputs)}. ${count === 1 ? 'If it predicts a number, add the dataset again with --task regression.' : 'Name the class of every output with --set classes=..., or use a dataset of the classes that it knows.'}`,
    );
  }
  const order = given.map((each) => classes.indexOf(each));
  return {
    ...extend(flat, reorder('output/ordered', order, classes.length)),
    reading: { ...reading, classes },
  };
}

/** A number in the label's unit. */
export function endInNumber(chain: Chain, ending: Ending): Ended {
  const { dataset, options, reading, endsIn } = ending;
  const [flat, count] = flattened(chain, ending);
  if (count > 1 || endsIn === 'softmax') {
    throw badInput(
      `${dataset.reference} is for regression, which takes one number, but the model gives ${plural(count, endsIn === 'softmax' ? 'class score' : 'output')}. If the labels are classes, add the dataset again with --task classification.`,
    );
  }
  const links = [
    // It was cut off in case it gave a probability, but here it is part of the answer.
    ...(endsIn === 'sigmoid'
      ? [{ layer: { kind: 'sigmoid', name: 'output/sigmoid' } } as const]
      : []),
    ...affine('output/label', [options.labelStd], [options.labelMean]),
  ];
  return { ...extend(flat, links), reading };
}
