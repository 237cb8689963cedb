import { createRequire } from 'node:module';

import {
  DatasetAddDocument,
  EvaluatedDocument,
  formatValue,
  ModelTrainDocument,
  VersionsDocument,
  type Client,
} from '@credence/client';
import { heldOutName } from '@credence/contracts';
import { zipSync } from 'fflate';

import { follow } from './runs.ts';

const project = 'default';
const model = 'demo';
const dataset = 'demo-digits';
const UNSEEN = ['7', '8', '9'];
/** Few epochs, so that a new user soon has something to look at. */
const VERSIONS = [
  { method: 'reconstruction-net', options: { epochs: 5 } },
  { method: 'softmax', options: { epochs: 3 } },
];

/** Trains whichever of the demo's versions are missing, and returns the references of the first ones. */
export async function ensureDemo(client: Client, stopping: AbortSignal): Promise<string[]> {
  const { modelVersions } = await client.request(VersionsDocument, {
    project,
    filter: { model, dataset },
  });
  const references = modelVersions.nodes
    .slice(0, VERSIONS.length)
    .map(({ reference }) => reference);
  const missing = VERSIONS.slice(references.length);
  if (missing.length > 0) {
    console.error(
      '\nDemo: training on the digits 0 to 6. Will the models notice a 7, an 8 or a 9?',
    );
    const uploadId = await client.upload(project, new Blob([digitsAsIdx()]));
    const { run } = await client.mutate(DatasetAddDocument, {
      input: { project, name: dataset, uploadId, holdOut: UNSEEN },
    });
    await follow(client, run!.id, dataset, stopping);
  }
  for (const version of missing) {
    const input = { project, model, dataset, ood: [heldOutName(dataset)], ...version };
    const { id } = (await client.mutate(ModelTrainDocument, { input })).run!;
    await follow(client, id, version.method, stopping);
    const { metrics, version: made } = (await client.request(EvaluatedDocument, { id })).run
      .evaluation!;
    const accuracy = formatValue(metrics.find(({ name }) => name === 'accuracy')!.value);
    console.error(`${made.reference} (${version.method}): accuracy ${accuracy}`);
    references.push(made.reference);
  }
  return references;
}

const SIDE = 28;

/** 10,000 MNIST digits, as a zip of the two files that MNIST comes in. */
function digitsAsIdx(): Uint8Array<ArrayBuffer> {
  const digits = Array.from({ length: 10 }, (_, digit) => {
    const { data } = createRequire(import.meta.url)(`mnist/src/digits/${digit}.json`) as {
      data: number[];
    };
    return Uint8Array.from(data, (ink) => Math.round(255 * ink));
  });
  const labels = Buffer.concat(
    digits.map(({ length }, digit) => Buffer.alloc(length / SIDE ** 2, digit)),
  );
  const files = {
    'digits-images-idx3-ubyte': idx([labels.length, SIDE, SIDE], Buffer.concat(digits)),
    'digits-labels-idx1-ubyte': idx([labels.length], labels),
  };
  // A fixed date gives the same bytes, and so the same dataset version, each time.
  return zipSync(files, { level: 0, mtime: new Date(2000, 0, 1) });
}

/** The header is a code for bytes with the number of axes, then their sizes, all big-endian. */
const idx = (shape: number[], values: Uint8Array): Uint8Array =>
  Buffer.concat([
    Buffer.from(Uint32Array.of(0x8_00 + shape.length, ...shape).buffer).swap32(),
    values,
  ]);
