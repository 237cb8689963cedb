import { cutsOf, interpret, scope, sourcesOf, tf, toTensors } from '@credence/compute';
import { inputShapeOf } from '@credence/data/preprocessing';

import { predictionOf } from '../chain.ts';
import type { Fitted } from '../predictor.ts';
import type { Survey } from './post-hoc.ts';

/** Layers that Credence put around a network have a slash in their names. */
const isOwn = (name: string): boolean => !name.includes('/');

/** Whether each pixel of a map stands for a whole block of an output image, as a per-pixel score needs. */
function linesUp(shape: number[], output: number[]): boolean {
  const [down, across] = [0, 1].map((axis) => output[axis]! / shape[axis]!);
  return output.length === 1 || (Number.isInteger(down) && down === across);
}

/** Finds where a version can be cut, by watching what it asks of its network for one row. */
export function survey({ manifest, model, preprocessing }: Fitted): Survey {
  using _tensors = scope();
  const { network, weights } = model;
  const output = interpret(
    network,
    toTensors(weights),
  )(tf.zeros([1, ...inputShapeOf(preprocessing)]));
  const asked: string[] = [];
  const watched = Object.assign((name: string) => (asked.push(name), output(name)), output);
  const outputShape = predictionOf(manifest, watched).outputs.shape.slice(1);

  const shapeOf = (name: string): number[] => output(name).shape.slice(1);
  const learned = (name: string): boolean => isOwn(name) && `${name}.kernel` in weights;
  const readersOf = (name: string): string[] =>
    network.layers.filter((layer) => sourcesOf(layer).includes(name)).map((layer) => layer.name);

  const possible = cutsOf(network, asked).filter(
    // The others are stacks of members, whose batch is not the first axis.
    (name) => isOwn(name) && shapeOf(name).length !== 2,
  );
  // TensorFlow fuses a layer with the normalisation and activation that follow it. Reading a value
  // between them would undo that, and change the base's predictions in their last bits.
  const isFused = (name: string, i: number): boolean => {
    const next = possible[i + 1];
    return (
      i > 0 &&
      next !== undefined &&
      !learned(next) &&
      readersOf(name).length === 1 &&
      readersOf(name)[0] === next &&
      tf.util.arraysEqual(shapeOf(name), shapeOf(next))
    );
  };
  const cuts = possible
    .filter((name, i) => !isFused(name, i) && linesUp(shapeOf(name), outputShape))
    .map((name) => ({ name, shape: shapeOf(name) }));
  const stages = cuts.slice(1).filter(
    ({ name, shape }) =>
      readersOf(name).some(learned) ||
      // Some methods apply their last layer themselves.
      (asked.includes(name) && !tf.util.arraysEqual(shape, outputShape)),
  );
  return {
    task: manifest.task,
    cuts,
    stages: stages.length > 0 ? stages : cuts.slice(0, 1),
    outputShape,
  };
}

export const withCuts = (fitted: Fitted): Fitted => ({
  ...fitted,
  manifest: { ...fitted.manifest, cuts: survey(fitted).cuts },
});
