import { sum, type Counts } from './summaries.ts';

const BINS = 15;

/** Σ_bins |Σ_rows (squared error - variance)| / N, in equal bins from the least variance to the greatest. */
export function uce(variances: Float64Array, squared: Float64Array): (counts: Counts) => number {
  let [least, greatest] = [Infinity, -Infinity];
  for (let row = 0; row < variances.length; row++) {
    least = Math.min(least, variances[row]!);
    greatest = Math.max(greatest, variances[row]!);
  }
  const width = (greatest - least || 1) / BINS;
  return (counts) => {
    const gaps = new Float64Array(BINS);
    for (let row = 0; row < variances.length; row++) {
      const bin = Math.min(BINS - 1, Math.floor((variances[row]! - least) / width));
      gaps[bin]! += counts[row]! * (squared[row]! - variances[row]!);
    }
    return sum(gaps.map(Math.abs)) / counts.total;
  };
}
