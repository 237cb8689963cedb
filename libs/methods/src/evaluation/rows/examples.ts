import type { Executor } from '@credence/compute';
import { sliceRows, stackRows, type Example, type FloatArray } from '@credence/contracts';
import { heatMapUrl, pictureUrl, textAt, type Samples } from '@credence/data';
import { verdictsOf, type Operation } from '@credence/metrics';

import { explain } from '../../explanations/explain.ts';
import { createRebuilder, reconstructionsOf } from '../../explanations/reconstructions.ts';
import { compileRunner, type Fitted } from '../../predictor.ts';
import type { Predicted } from '../examiner.ts';
import { BLANK_EXAMPLE, MOST_OOD_SETS } from '../examples.ts';

/** Of each OOD set. They are its first rows, and so a fair sample. */
export const OOD_EXAMPLES = 2;
const MOST_COLUMNS = 5;

export interface Source extends Predicted, Samples {}

/** What a version says of one row. */
export interface Judgement extends Partial<Example> {
  /** Of the classes, if there are any. */
  probabilities?: Float64Array;
}

/** The positions of some values, from the largest down. */
const descending = (values: Float32Array | Float64Array): number[] =>
  [...values.keys()].toSorted((a, b) => values[b]! - values[a]!);

const rowOf = (array: FloatArray, i: number): Float32Array => sliceRows(array, i, i + 1).values;

/**
 * A few rows that show what a version says and why.
 * @param sets The evaluated rows, then each OOD set.
 */
export async function chooseExamples<Rows extends Source>(
  executor: Executor,
  fitted: Fitted,
  operation: Operation,
  sets: Rows[],
  judge: (set: Rows, row: number) => Judgement,
): Promise<Example[]> {
  const { manifest, preprocessing } = fitted;
  const [familiar, ...unfamiliar] = sets
    .slice(0, 1 + MOST_OOD_SETS)
    .map((set) => ({ set, keys: set.keys(), verdicts: verdictsOf(set.scores, operation) }));
  const [byError, byOod] = [manifest.errorScore, manifest.oodScore].map((score) =>
    descending(familiar!.set.scores[score]!),
  ) as [number[], number[]];
  const choices = [
    { ...familiar!, title: 'Typical', row: byOod[byOod.length >>> 1]! },
    {
      ...familiar!,
      title: 'Most ambiguous',
      row: byError.find((row) => familiar!.verdicts?.[row] !== 'unfamiliar') ?? byError[0]!,
    },
    { ...familiar!, title: 'Least familiar', row: byOod[0]! },
    ...unfamiliar.flatMap((source) =>
      source.keys
        .slice(0, OOD_EXAMPLES)
        .map((_, row) => ({ ...source, title: `From ${source.set.ood}`, row })),
    ),
  ];
  const inputs = stackRows(
    choices.map(({ set, row }) => rowOf(set.inputs, row)),
    familiar!.set.inputs.shape.slice(1),
  );
  const [explanation = null] = manifest.explanations;
  const blame = explanation === null ? undefined : explain(executor, fitted, explanation, inputs);
  const rebuilt = preprocessing.image ? reconstruct(executor, fitted, inputs) : undefined;

  return Promise.all(
    choices.map(async ({ title, set, keys, verdicts, row }, i) => {
      const { probabilities, ...judgement } = judge(set, row);
      const [ownBlame, ownRebuilt] = [blame, rebuilt].map((each) => each && rowOf(each, i));
      return {
        ...BLANK_EXAMPLE,
        title,
        id: keys[row]!,
        ood: set.ood,
        verdict: verdicts?.[row] ?? null,
        explanation,
        ...judgement,
        ...(preprocessing.image
          ? await picturesOf(fitted, rowOf(inputs, i), ownBlame, ownRebuilt, probabilities)
          : { columns: ownBlame ? columnsOf(fitted, set, row, ownBlame) : [] }),
      };
    }),
  );
}

function reconstruct(
  executor: Executor,
  fitted: Fitted,
  inputs: FloatArray,
): FloatArray | undefined {
  using runner = createRebuilder((fn) => compileRunner(executor, fitted, fn));
  return runner.run(inputs).rebuilt;
}

function columnsOf(
  { preprocessing }: Fitted,
  { cells }: Samples,
  row: number,
  blame: Float32Array,
): Example['columns'] {
  const total = blame.reduce((sum, value) => sum + value) || 1;
  return descending(blame)
    .slice(0, MOST_COLUMNS)
    .map((i) => ({
      name: preprocessing.features[i]!.name,
      value: textAt(cells[i]!, row),
      share: blame[i]! / total,
    }));
}

async function picturesOf(
  fitted: Fitted,
  image: Float32Array,
  blame: Float32Array | undefined,
  rebuilt: Float32Array | undefined,
  probabilities: Float64Array | undefined,
): Promise<Pick<Example, 'picture' | 'heatMap' | 'reconstructions'>> {
  const shape = fitted.preprocessing.image!;
  return {
    picture: await pictureUrl(image, shape),
    heatMap: blame ? await heatMapUrl(image, blame, shape) : null,
    reconstructions:
      rebuilt && probabilities ? await reconstructionsOf(fitted, rebuilt, probabilities) : [],
  };
}
