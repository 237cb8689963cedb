import { cutsOf, interpret, scope, sourcesOf, tf, toTensors } from '@credence/compute';
import { inputShapeOf } from '@credence/data';

import { predictionOf } from './chain.ts';
import type { Survey } from './post-hoc.ts';
import type { Fitted } from './predictor.ts';

/** Layers that Credence put around a network have a slash in their names. */
const isOwn = (name: string): boolean => !name.includes('/');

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

  const cuts = cutsOf(network, asked)
    .filter(isOwn)
    .map((name) => ({ name, shape: output(name).shape.slice(1) }))
    // The others are stacks of members, whose batch is not the first axis.
    .filter(({ shape }) => shape.length !== 2);
  const feeding = new Set(
    network.layers
      .filter(({ name }) => isOwn(name) && `${name}.kernel` in weights)
      .flatMap(sourcesOf),
  );
  // Some methods apply their last layer themselves, to the last cut.
  const last = cuts.at(-1)!;
  if (!tf.util.arraysEqual(last.shape, outputShape) && asked.includes(last.name))
    feeding.add(last.name);
  const stages = cuts.slice(1).filter(({ name }) => feeding.has(name));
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
