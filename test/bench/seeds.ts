import type { Metric } from '@credence/contracts';

import type { Sandbox } from '../support/platform.ts';
import { median } from './report.ts';

/** A metric, then its score and OOD set if it has them. */
export type Figure = [name: string, score?: string, ood?: string];

export interface Measured {
  version: string;
  metrics: Metric[];
}

interface Runs {
  data: {
    runGroup: {
      runs: { startedAt: string; finishedAt: string; evaluation: Pick<Measured, 'metrics'> }[];
    };
  };
}

/** One figure of several evaluations, as a mean ± sd. */
export function summary(
  evaluations: Pick<Measured, 'metrics'>[],
  [name, score, ood]: Figure,
  digits = 4,
): string {
  const values = evaluations.map(
    ({ metrics }) =>
      metrics.find(
        (each) =>
          each.name === name &&
          (!score || each.score === score) &&
          (!ood || each.ood === `${ood}@1`),
      )?.value ?? NaN,
  );
  return meanAndSd(values, digits);
}

export function meanAndSd(values: number[], digits: number): string {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  if (values.length === 1) return mean.toFixed(digits);
  const sd = Math.sqrt(
    values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1),
  );
  return `${mean.toFixed(digits)} ± ${sd.toFixed(digits)}`;
}

/** Trains three seeds. `time` is that of the median run, in seconds. */
export async function trainSeeds(
  sandbox: Sandbox,
  dataset: string,
  args: string[],
): Promise<{
  figure: (figure: Figure) => string;
  evaluations: Pick<Measured, 'metrics'>[];
  time: number;
  versions: string[];
}> {
  const { group, versions } = await sandbox.json<{ group: string; versions: string[] }>(
    'train',
    dataset,
    '--model',
    dataset,
    '--seeds',
    '3',
    ...args,
  );
  const { data } = await sandbox.json<Runs>(
    'query',
    `{ runGroup(id: "${group}") { runs { startedAt finishedAt evaluation { metrics { name score ood value } } } } }`,
  );
  const { runs } = data.runGroup;
  const evaluations = runs.map(({ evaluation }) => evaluation);
  return {
    figure: (figure) => summary(evaluations, figure),
    evaluations,
    time: median(runs.map((run) => Date.parse(run.finishedAt) - Date.parse(run.startedAt))) / 1000,
    versions,
  };
}
