import type { Executor } from '@credence/compute';
import {
  sliceRows,
  stackRows,
  type Example,
  type FloatArray,
  type Verdict,
} from '@credence/contracts';
import { heatMapUrl, pictureUrl, textAt, type PredictedSet, type Samples } from '@credence/data';
import {
  conformalSet,
  predictedClass,
  probabilitiesOf,
  type Operation,
  type Predictions,
} from '@credence/metrics';

import type { Bundle } from '../bundle.ts';
import { explain } from '../explanations/explain.ts';
import { compileRunner } from '../predictor.ts';

/** Of each OOD set. They are its first rows, and so a fair sample. */
export const OOD_EXAMPLES = 2;
const MOST_OOD_SETS = 3;
const MOST_COLUMNS = 5;
const MOST_RECONSTRUCTIONS = 3;

export interface Judged extends PredictedSet, Predictions {
  verdicts: Verdict[] | null;
}

interface Source {
  set: Judged;
  samples: Samples;
}

interface Choice extends Source {
  title: string;
  row: number;
}

/** The positions of some values, from the largest down. */
const descending = (values: Float32Array | Float64Array): number[] =>
  [...values.keys()].toSorted((a, b) => values[b]! - values[a]!);

const rowOf = (array: FloatArray, i: number): Float32Array => sliceRows(array, i, i + 1).values;

/** A few rows that show what a version says and why. */
export async function chooseExamples(
  executor: Executor,
  bundle: Bundle,
  operation: Operation,
  familiar: Source,
  unfamiliar: Source[],
): Promise<Example[]> {
  const { manifest, preprocessing } = bundle;
  const [byError, byOod] = [manifest.errorScore, manifest.oodScore].map((score) =>
    descending(familiar.set.scores[score]!),
  ) as [number[], number[]];
  const choices: Choice[] = [
    { ...familiar, title: 'Typical', row: byOod[byOod.length >>> 1]! },
    {
      ...familiar,
      title: 'Most ambiguous',
      row: byError.find((row) => familiar.set.verdicts?.[row] !== 'unfamiliar') ?? byError[0]!,
    },
    { ...familiar, title: 'Least familiar', row: byOod[0]! },
    ...unfamiliar
      .slice(0, MOST_OOD_SETS)
      .flatMap((source) =>
        source.set.keys
          .slice(0, OOD_EXAMPLES)
          .map((_, row) => ({ ...source, title: `From ${source.set.ood}`, row })),
      ),
  ];
  const inputs = stackRows(
    choices.map(({ samples, row }) => rowOf(samples.inputs, row)),
    familiar.samples.inputs.shape.slice(1),
  );
  const [explanation = null] = manifest.explanations;
  const blame = explanation === null ? undefined : explain(executor, bundle, explanation, inputs);
  const rebuilt = preprocessing.image ? reconstruct(executor, bundle, inputs) : undefined;

  return Promise.all(
    choices.map(async (choice, i) => ({
      ...judgementOf(choice, manifest.classes, operation),
      explanation,
      columns: blame && !preprocessing.image ? columnsOf(choice, bundle, rowOf(blame, i)) : [],
      ...(await picturesOf(
        choice,
        bundle,
        rowOf(inputs, i),
        blame && rowOf(blame, i),
        rebuilt && rowOf(rebuilt, i),
      )),
    })),
  );
}

function reconstruct(
  executor: Executor,
  bundle: Bundle,
  inputs: FloatArray,
): FloatArray | undefined {
  using runner = compileRunner(executor, bundle, (predict, x) => {
    const { logits, reconstructions } = predict(x);
    return { logits, ...(reconstructions && { rebuilt: reconstructions() }) };
  });
  return runner.run(inputs).rebuilt;
}

type Pictures = Pick<Example, 'picture' | 'heatMap' | 'reconstructions'>;

function judgementOf(
  { title, set, row }: Choice,
  classes: string[],
  operation: Operation,
): Omit<Example, keyof Pictures | 'explanation' | 'columns'> {
  const probabilities = probabilitiesOf(set, row);
  const predicted = predictedClass(set, row);
  return {
    title,
    interval: null,
    maps: [],
    id: set.keys[row]!,
    ood: set.ood,
    label: set.labels ? classes[set.labels[row]!]! : null,
    prediction: classes[predicted]!,
    probability: probabilities[predicted]!,
    verdict: set.verdicts?.[row] ?? null,
    conformalSet: conformalSet(probabilities, operation)?.map((c) => classes[c]!) ?? null,
  };
}

function columnsOf(
  { samples, row }: Choice,
  { preprocessing }: Bundle,
  blame: Float32Array,
): Example['columns'] {
  const total = blame.reduce((sum, value) => sum + value) || 1;
  return descending(blame)
    .slice(0, MOST_COLUMNS)
    .map((i) => ({
      name: preprocessing.features[i]!.name,
      value: textAt(samples.cells[i]!, row),
      share: blame[i]! / total,
    }));
}

async function picturesOf(
  { set, row }: Choice,
  { manifest, preprocessing: { image: shape } }: Bundle,
  image: Float32Array,
  blame: Float32Array | undefined,
  rebuilt: Float32Array | undefined,
): Promise<Pictures> {
  if (!shape) return { picture: null, heatMap: null, reconstructions: [] };
  const likeliest = rebuilt
    ? descending(probabilitiesOf(set, row)).slice(0, MOST_RECONSTRUCTIONS)
    : [];
  return {
    picture: await pictureUrl(image, shape),
    heatMap: blame ? await heatMapUrl(image, blame, shape) : null,
    reconstructions: await Promise.all(
      likeliest.map(async (c) => ({
        class: manifest.classes[c]!,
        picture: await pictureUrl(
          rebuilt!.subarray(c * image.length, (c + 1) * image.length),
          shape,
        ),
      })),
    ),
  };
}
