import type { Losses } from './ranking.ts';
import { countLeading, quantile } from './summaries.ts';

// What happens as rows are accepted from the lowest score up. Positive rows are the mistakes.

/** 1 + 1/2 + … + 1/n, for each n up to the most rows so far. */
let harmonic = Float64Array.of(0);

function harmonicUpTo(most: number): Float64Array {
  if (most >= harmonic.length) {
    harmonic = new Float64Array(Math.max(most + 1, 2 * harmonic.length));
    for (let n = 1; n < harmonic.length; n++) harmonic[n] = harmonic[n - 1]! + 1 / n;
  }
  return harmonic;
}

/** The mean over k of the mean loss of the first k rows. Tied rows share their mean loss. */
export function aurc({ sizes, losses, rows }: Losses): number {
  const H = harmonicUpTo(rows);
  let accepted = 0;
  let lost = 0;
  let area = 0;
  for (let group = 0; group < sizes.length; group++) {
    const size = sizes[group]!;
    const loss = losses[group]!;
    // Σ_k (lost + k · mean) / (accepted + k), in closed form: a loop of random length defeats branch prediction.
    area +=
      loss + (lost - (accepted * loss) / (size + 1e-300)) * (H[accepted + size]! - H[accepted]!);
    accepted += size;
    lost += loss;
  }
  return area / accepted;
}

/**
 * The area between two sparsification curves, which are risk-coverage curves read backwards.
 * @param best The AURC of the rows in the order of their own losses.
 */
export const ause = (area: number, best: number): number => Math.max(0, area - best);

/**
 * The area under (mistakes accepted) / N against coverage, by trapezoids from coverage 0. It follows from
 * the error rate and the AUROC for mistakes (Traub et al., 2024), which is NaN where its weight is 0.
 */
export const augrc = (auroc: number, errorRate: number): number =>
  (1 - auroc || 0) * errorRate * (1 - errorRate) + errorRate ** 2 / 2;

/**
 * The least and the greatest score within Tukey's fences.
 * @param order The rows by rising score.
 */
export function rangeWithoutOutliers(scores: Float64Array, order: Int32Array): [number, number] {
  const scoreOf = (row: number): number => scores[row]!;
  const [first, third] = [quantile(order, 0.25, scoreOf), quantile(order, 0.75, scoreOf)];
  const reach = 1.5 * (third - first);
  const start = countLeading(order, (row) => scoreOf(row) < first - reach);
  const end = countLeading(order, (row) => scoreOf(row) <= third + reach);
  return [scoreOf(order[start]!), scoreOf(order[end - 1]!)];
}
