import { createRequire } from 'node:module';

import {
  DatasetAddDocument,
  EvaluatedDocument,
  formatValue,
  ModelTrainDocument,
  VersionCountDocument,
  type Client,
} from '@credence/client';
import { formatReference } from '@credence/contracts';

import { follow } from './runs.ts';

const project = 'default';
const model = 'demo';
const FAMILIAR = { name: 'demo-digits-0-6', digits: [0, 1, 2, 3, 4, 5, 6], label: 'digit' };
const UNSEEN = { name: 'demo-digits-7-9', digits: [7, 8, 9], label: null };
const VERSIONS = [
  { method: 'softmax' },
  { method: 'reconstruction-net' },
  { method: 'reconstruction-net', options: { latent: 4 } },
];

/** Trains whichever of the demo's versions are missing, and returns the references of all. */
export async function ensureDemo(client: Client, stopping: AbortSignal): Promise<string[]> {
  const { modelVersions } = await client.request(VersionCountDocument, { project, model });
  const missing = VERSIONS.slice(modelVersions.totalCount);
  if (missing.length > 0) {
    console.error(
      '\nDemo: training on the digits 0 to 6. Will the models notice a 7, an 8 or a 9?',
    );
    for (const { name, digits, label } of [FAMILIAR, UNSEEN]) {
      const uploadId = await client.upload(project, new Blob([digitsAsCsv(digits)]));
      const { run } = await client.mutate(DatasetAddDocument, {
        input: { project, name, uploadId, label },
      });
      await follow(client, run!.id, name, stopping);
    }
  }
  for (const version of missing) {
    const input = { project, model, dataset: FAMILIAR.name, ood: [UNSEEN.name], ...version };
    const { id } = (await client.mutate(ModelTrainDocument, { input })).run!;
    await follow(client, id, version.method, stopping);
    const { evaluation } = (await client.request(EvaluatedDocument, { id })).run;
    const accuracy = formatValue(
      evaluation!.metrics.find(({ name }) => name === 'accuracy')!.value,
    );
    console.error(`${evaluation!.version.reference} (${version.method}): accuracy ${accuracy}`);
  }
  return VERSIONS.map((_, i) => formatReference(model, i + 1));
}

const SIDE = 28;
const BLOCK = 4;
const CELLS = SIDE / BLOCK;

/** MNIST digits as a table, each shrunk to 7 × 7. */
function digitsAsCsv(digits: number[]): string {
  const cells = Array.from(
    { length: CELLS ** 2 },
    (_, i) => [Math.floor(i / CELLS), i % CELLS] as const,
  );
  const lines = [['digit', ...cells.map(([row, column]) => `pixel_${row}_${column}`)].join(',')];
  for (const digit of digits) {
    const { data } = createRequire(import.meta.url)(`mnist/src/digits/${digit}.json`) as {
      data: number[];
    };
    for (let image = 0; image < data.length; image += SIDE ** 2) {
      const ink = cells.map(([row, column]) => {
        let sum = 0;
        for (let y = row * BLOCK; y < (row + 1) * BLOCK; y++) {
          for (let x = column * BLOCK; x < (column + 1) * BLOCK; x++)
            sum += data[image + y * SIDE + x]!;
        }
        return Math.round((255 * sum) / BLOCK ** 2);
      });
      lines.push([digit, ...ink].join(','));
    }
  }
  return lines.join('\n');
}
