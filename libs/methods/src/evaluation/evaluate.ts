import {
  rowSize,
  SPLITS,
  type EvaluateJob,
  type EvaluationSummary,
  type Metric,
} from '@credence/contracts';
import {
  countFittedRows,
  firstRows,
  perturbColumns,
  readLabelledSamples,
  readSamples,
  shiftedCopies,
  writePredictions,
  type Samples,
} from '@credence/data';
import {
  evaluate,
  explanationMetrics,
  oodMetrics,
  thresholdsOf,
  verdictsOf,
} from '@credence/metrics';

import { operationOf, readingOf, type Bundle } from '../bundle.ts';
import { explain } from '../explanations/explain.ts';
import { createPredictor } from '../predictor.ts';
import type { Workbench } from '../training/fit.ts';
import { chooseExamples, OOD_EXAMPLES, type Judged } from './examples.ts';

/** The built-in shifts and the test of explanations take this many rows, or fewer if they are large images. */
const probedRows = ({ inputs }: Samples): number =>
  Math.max(100, Math.min(1000, Math.floor(2 ** 22 / rowSize(inputs))));

/** Predicts every row, writes the predictions to `target`, and measures them. */
export async function evaluateBundle(
  workbench: Workbench,
  bundle: Bundle,
  { trainedOn, dataset, split, ood, operatingPoint }: Omit<EvaluateJob, 'kind' | 'bundle'>,
  target: string,
): Promise<EvaluationSummary> {
  const { db, executor } = workbench;
  const { manifest, preprocessing } = bundle;
  const operation = operationOf(bundle, operatingPoint);
  using predictor = createPredictor(executor, bundle);
  const predict = (name: string | null, { keys, inputs }: Omit<Samples, 'cells'>): Judged => {
    const predictions = predictor.run(inputs);
    return {
      ...predictions,
      ood: name,
      keys: keys(),
      verdicts: verdictsOf(predictions.scores, operation),
    };
  };

  const samples = await readLabelledSamples(
    db,
    dataset,
    readingOf(bundle),
    split === 'all' ? SPLITS : [split],
  );
  const familiar = { ...predict(null, samples), labels: samples.labels };
  const unfamiliar = [];
  for (const table of ood) {
    const rows = await readSamples(db, table, preprocessing);
    unfamiliar.push({
      set: predict(table.reference, rows),
      samples: firstRows(rows, OOD_EXAMPLES),
    });
  }
  const count = probedRows(samples);
  const probed = firstRows(samples, count);
  const probedKeys = familiar.keys.slice(0, count);
  const unshifted = Object.fromEntries(
    Object.entries(familiar.scores).map(([name, values]) => [name, values.subarray(0, count)]),
  );
  const shifted = Array.from(shiftedCopies(preprocessing, probed), ({ name, inputs }) =>
    predict(name, { keys: () => probedKeys, inputs }),
  );
  await writePredictions(db, target, manifest.classes, [
    familiar,
    ...unfamiliar.map(({ set }) => set),
    ...shifted,
  ]);

  const { metrics, curves } = evaluate(
    familiar,
    Object.fromEntries(unfamiliar.map(({ set }) => [set.ood, set.scores])),
    operation,
  );
  const heldOut = split === 'test' && dataset.reference === trainedOn.reference;
  return {
    rows: samples.labels.length,
    fittedRows: heldOut ? 0 : await countFittedRows(db, samples, trainedOn, preprocessing),
    operatingPoint,
    thresholds: thresholdsOf(operation),
    metrics: [
      ...metrics,
      ...testExplanations(workbench, bundle, probed),
      ...shifted.flatMap((set) => oodMetrics(unshifted, set.ood!, set.scores, operation)),
    ],
    curves,
    depths: [],
    warnings: [],
    examples: await chooseExamples(
      executor,
      bundle,
      operation,
      { set: familiar, samples },
      unfamiliar,
    ),
  };
}

function testExplanations({ executor }: Workbench, bundle: Bundle, { cells }: Samples): Metric[] {
  const { manifest, preprocessing } = bundle;
  if (preprocessing.image || manifest.explanations.length === 0) return [];
  const { inputs, columns } = perturbColumns(preprocessing, cells);
  return explanationMetrics(
    Object.fromEntries(
      manifest.explanations.map((name) => [name, explain(executor, bundle, name, inputs)]),
    ),
    columns,
    preprocessing.features.map((feature) => feature.type === 'number' && feature.range!.continuous),
  );
}
