import type { DepthValuesFragment } from './generated/operations.ts';

/** The metrics that sum up a score's quality, with the way that is better. */
const HEADLINES: Record<string, string> = {
  error_auroc: '↑',
  pearson: '↑',
  ause: '↓',
  ood_auroc: '↑',
};

export interface DepthSeries {
  title: string;
  /** Each score has a value for each depth. */
  lines: { score: string; values: (number | null)[] }[];
}

/** A sweep's main metrics, each as a line for each score. */
export function depthSeries(depths: DepthValuesFragment[]): DepthSeries[] {
  const shown = depths.flatMap(({ metrics }, depth) =>
    metrics.flatMap((metric) => (metric.name in HEADLINES ? { ...metric, depth } : [])),
  );
  const titled = Map.groupBy(
    shown,
    ({ name, ood }) => `${name} ${HEADLINES[name]}${ood ? ` on ${ood}` : ''}`,
  );
  return Array.from(titled, ([title, metrics]) => ({
    title,
    lines: Array.from(
      Map.groupBy(metrics, ({ score }) => score!),
      ([score, points]) => ({
        score,
        values: depths.map((_, i) => points.find(({ depth }) => depth === i)?.value ?? null),
      }),
    ),
  }));
}
