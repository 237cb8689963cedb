import type { FloatArray, Metric } from '@credence/contracts';

import { noValue, wilson } from './intervals.ts';

const TOP = [1, 3, 5];

/**
 * How often each explanation ranks a row's perturbed column among its top k.
 * @param explanations Each [rows, columns].
 * @param continuous Whether each column is.
 */
export function explanationMetrics(
  explanations: Record<string, FloatArray>,
  perturbed: Int32Array,
  continuous: boolean[],
): Metric[] {
  const columns = continuous.length;
  const every = [...perturbed.keys()];
  const subsets = { '': every, _continuous: every.filter((row) => continuous[perturbed[row]!]) };
  // Chance is the explanation under which all columns tie.
  const compared = {
    ...explanations,
    chance: { values: new Float32Array(perturbed.length * columns) },
  };

  return Object.entries(subsets).flatMap(([suffix, rows]) =>
    TOP.flatMap((k) =>
      Object.entries(compared).map(([score, { values }]) => {
        const hits = rows.reduce(
          (total, row) =>
            total + hit(values.subarray(row * columns, (row + 1) * columns), perturbed[row]!, k),
          0,
        );
        const estimate =
          rows.length > 0
            ? wilson(hits / rows.length, rows.length)
            : noValue('No column is continuous.');
        return { name: `explanation_top${k}${suffix}`, score, ood: null, ...estimate };
      }),
    ),
  );
}

/** The chance that a column is in the top k, if ties are broken at random. */
function hit(values: Float32Array, column: number, k: number): number {
  const above = values.filter((value) => value > values[column]!).length;
  const tied = values.filter((value) => value === values[column]).length;
  return Math.max(0, Math.min(1, (k - above) / tied));
}
