import type { Executor } from '@credence/compute';
import { rowSize, type Metric } from '@credence/contracts';
import { firstRows, perturbColumns, shiftedCopies, type Samples } from '@credence/data';
import { explanationMetrics, mapScores, oodMetrics, type Operation } from '@credence/metrics';

import { explain } from '../../explanations/explain.ts';
import type { Fitted } from '../../predictor.ts';
import type { Source } from './examples.ts';

/** The built-in shifts and the test of explanations take this many rows, or fewer if they are large images. */
const probedRows = ({ inputs }: Samples): number =>
  Math.max(100, Math.min(1000, Math.floor(2 ** 22 / rowSize(inputs))));

export function probe<Rows extends Source>(
  executor: Executor,
  fitted: Fitted,
  familiar: Source,
  predict: (name: string, samples: Samples) => Rows,
  operation: Operation,
): { sets: Rows[]; metrics: Metric[] } {
  const count = probedRows(familiar);
  const probed = firstRows(familiar, count);
  const keys = probed.keys();
  const unshifted = {
    scores: mapScores(familiar.scores, (values) => values.subarray(0, count)),
    groups: familiar.groups?.subarray(0, count),
  };
  const sets = Array.from(shiftedCopies(fitted.preprocessing, probed), ({ name, inputs }) =>
    predict(name, { keys: () => keys, inputs, cells: [] }),
  );
  return {
    sets,
    metrics: [
      ...testExplanations(executor, fitted, probed),
      ...sets.flatMap((set) => oodMetrics(unshifted, set.ood!, set.scores, operation)),
    ],
  };
}

function testExplanations(executor: Executor, fitted: Fitted, { cells }: Samples): Metric[] {
  const { manifest, preprocessing } = fitted;
  if (preprocessing.image || manifest.explanations.length === 0) return [];
  const { inputs, columns } = perturbColumns(preprocessing, cells);
  return explanationMetrics(
    Object.fromEntries(
      manifest.explanations.map((name) => [name, explain(executor, fitted, name, inputs)]),
    ),
    columns,
    preprocessing.features.map((feature) => feature.type === 'number' && feature.range!.continuous),
  );
}
