import type { Executor } from '@credence/compute';
import {
  pickRows,
  rowSize,
  sliceRows,
  type FloatArray,
  type Manifest,
  type NamedArrays,
} from '@credence/contracts';
import { encoderOf, fitImages, heatMapUrl, partsOf } from '@credence/data';
import { blamerOf, type Answers } from '@credence/data/scoring';
import { isMissing, type ColumnValues } from '@credence/data/tables';
import {
  conformalIntervals,
  conformalMembers,
  predictedClass,
  type Operation,
} from '@credence/metrics';

import type { Bundle } from '../bundle.ts';
import { byPart, createExplainer, isOwnExplanation } from '../explanations/explain.ts';
import { createRebuilder, reconstructionsOf } from '../explanations/reconstructions.ts';
import {
  answers,
  decodeClasses,
  decodeNumbers,
  OVERFLOW,
  servingCompiler,
  type Runner,
} from '../predictor.ts';
import type { Speaker } from './responder.ts';

/** For the tasks whose rows have one shape. */
export function rowSpeaker(executor: Executor, bundle: Bundle): Speaker {
  const { manifest, preprocessing } = bundle;
  const { image, features } = preprocessing;
  const [name] = manifest.explanations;
  const own = name !== undefined && isOwnExplanation(name);
  const [encode, blamer, parts] = [
    encoderOf(preprocessing),
    blamerOf(preprocessing),
    partsOf(preprocessing),
  ];
  const needsValue = features.some(({ flagsMissing }) => !flagsMissing);
  const columns = features.map((feature) => feature.name);

  const compile = servingCompiler(executor, bundle);
  const runner = compile((predict, x) => {
    const prediction = predict(x);
    return {
      ...answers(manifest, prediction),
      ...(own && { blame: prediction.explanations![name]!() }),
    };
  });
  const rebuilder = createRebuilder(compile);
  let explainer: Runner<Float32Array> | undefined;

  return {
    explanation: name ?? (image ? null : 'departure'),
    async say(inputs, operation, explain) {
      const cells = 'cells' in inputs ? inputs.cells : [];
      const x =
        'cells' in inputs
          ? encode(cells)
          : await fitImages(inputs.images.length, (row) => inputs.images[row]!, image!);
      const rows = x.shape[0]!;
      const { blame: explained, ...results } = runner.run(x);
      const slow = (): Float32Array =>
        (explainer ??= createExplainer(compile, bundle, name!)).run(x);
      const blame = explain && name ? byPart(parts, explained?.values ?? slow()) : undefined;
      const decoded = decode(manifest, results, operation);
      return {
        rows,
        ...decoded,
        async rebuild(row) {
          const { said } = decoded;
          if (!image || said.task !== 'classification') return undefined;
          const { rebuilt } = rebuilder.run(sliceRows(x, row, row + 1));
          const { length } = said.classes;
          return (
            rebuilt &&
            reconstructionsOf(
              bundle,
              rebuilt.values,
              said.probabilities.subarray(row * length, (row + 1) * length),
            )
          );
        },
        columns,
        blameOf: (chosen) =>
          blamer.driversOf(
            cells,
            chosen,
            explained && byPart(parts, pickRows(explained, chosen).values).values,
          ),
        shares: explain && !image ? blamer.sharesOf(cells, blame?.values) : undefined,
        heatMaps:
          blame && image
            ? await Promise.all(
                Array.from({ length: rows }, (_, row) =>
                  heatMapUrl(rowOf(x, row), rowOf(blame, row), image),
                ),
              )
            : undefined,
        faults: new Map([...overflowsIn(results), ...(needsValue ? blanksIn(cells) : [])]),
      };
    },
    [Symbol.dispose]() {
      runner[Symbol.dispose]();
      rebuilder[Symbol.dispose]();
      explainer?.[Symbol.dispose]();
    },
  };
}

const rowOf = (array: FloatArray, row: number): Float32Array =>
  sliceRows(array, row, row + 1).values;

function decode(
  manifest: Manifest,
  results: NamedArrays,
  operation: Operation,
): Pick<Answers, 'said' | 'scores'> {
  if (manifest.task === 'regression') {
    const numbers = decodeNumbers(manifest, results);
    const intervals = conformalIntervals(numbers, operation);
    return {
      said: { task: 'regression', values: numbers.values, intervals },
      scores: numbers.scores,
    };
  }
  const predictions = decodeClasses(manifest, results);
  const { probabilities, scores } = predictions;
  const predicted = new Float64Array(results.outputs!.shape[0]!);
  for (let row = 0; row < predicted.length; row++)
    predicted[row] = predictedClass(predictions, row);
  const members = conformalMembers(probabilities, operation);
  return {
    said: { task: 'classification', classes: manifest.classes, predicted, probabilities, members },
    scores,
  };
}

/** Filled with means, such a row would look perfectly usual. */
function blanksIn(cells: ColumnValues[]): Map<number, string> {
  const faults = new Map<number, string>();
  for (let row = 0; row < cells[0]!.length; row++)
    if (isMissing(cells[0]![row]) && cells.every((column) => isMissing(column[row])))
      faults.set(row, 'Every column that the model reads is empty.');
  return faults;
}

function overflowsIn(results: NamedArrays): Map<number, string> {
  const faults = new Map<number, string>();
  for (const array of Object.values(results)) {
    const { values } = array;
    for (let i = 0; i < values.length; i++)
      if (!Number.isFinite(values[i]))
        faults.set(
          Math.floor(i / rowSize(array)),
          `${OVERFLOW}. Look for a value that is far too large.`,
        );
  }
  return faults;
}
