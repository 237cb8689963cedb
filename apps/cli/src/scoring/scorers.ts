import { createReadStream, statSync } from 'node:fs';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

import {
  FileScoreDocument,
  ScoredDocument,
  type Client,
  type ResultFormat,
} from '@credence/client';
import {
  CredenceError,
  DEFAULT_OPERATING_POINT,
  OUTPUT_FILES,
  quote,
  servedPoint,
  stopSignal,
  type ScoringOptions,
  type ScoringSummary,
  type ServedPoint,
} from '@credence/contracts';
import { performInChild } from '@credence/contracts/children';

import { follow } from '../runs.ts';
import { progressLine } from '../terminal/progress.ts';
import { openForUpload, statReadable } from '../upload.ts';

export interface Scoring {
  project: string;
  /** A reference, or a bundle's path. */
  version: string;
  file: string;
  options: ScoringOptions;
  rates: Partial<ServedPoint>;
}

export interface Scored extends AsyncDisposable {
  version: string;
  run: string | null;
  summary: ScoringSummary;
  results(): AsyncIterable<Uint8Array>;
}

/** With an @, and nothing of a path, it is a reference even if a file has that name. */
export const isBundle = (version: string): boolean =>
  version.includes('/') ||
  version.endsWith('.zip') ||
  (!version.includes('@') && statSync(version, { throwIfNoEntry: false })?.isFile() === true);

export async function submit(
  client: Client,
  { project, version, file, options, rates }: Scoring,
): Promise<string> {
  const uploadId = await client.upload(project, await openForUpload(file));
  const format = options.format.toUpperCase() as ResultFormat;
  const { run } = await client.mutate(FileScoreDocument, {
    input: { ...options, ...rates, project, version, uploadId, format },
  });
  return run!.id;
}

export async function scoreOnServer(client: Client, scoring: Scoring): Promise<Scored> {
  const id = await submit(client, scoring);
  await follow(client, id, scoring.version, stopSignal());
  const { run } = await client.request(ScoredDocument, { id });
  const { resultsPath, ...summary } = run.scoring!;
  return {
    version: run.modelVersion!.reference,
    run: id,
    summary,
    results: () => client.download(resultsPath),
    async [Symbol.asyncDispose]() {},
  };
}

/** Does the job that a worker would, with no server. */
export async function scoreHere({
  version: bundle,
  file,
  options,
  rates,
}: Scoring): Promise<Scored> {
  if (!statReadable(bundle).isFile())
    throw new Error(`${quote(bundle)} is a folder, and a bundle is one file.`);
  await using stack = new AsyncDisposableStack();
  const { path: folder } = stack.use(await mkdtempDisposable(join(tmpdir(), 'credence-predict-')));
  const signal = stopSignal();
  const { stream } = await openForUpload(file);
  const input = statReadable(file).isFile() ? resolve(file) : join(folder, 'input');
  await (input === resolve(file) ? stream.cancel() : writeFile(input, stream, { signal }));

  const reference = basename(bundle);
  const point = servedPoint.parse({ ...DEFAULT_OPERATING_POINT, ...rates });
  using progress = progressLine(reference);
  let output = '';
  const { summary } = await performInChild(
    { kind: 'score', bundle: resolve(bundle), reference, file: input, options, point },
    {
      folder,
      signal,
      onProgress: ({ stage, fraction = null }) =>
        progress.show({ stage, progress: fraction, history: [] }),
      onOutput: (text) => (output += text),
    },
  ).catch((error: unknown) => {
    if (!(error instanceof CredenceError || signal.aborted)) process.stderr.write(output);
    throw error;
  });
  return Object.assign(stack.move(), {
    version: reference,
    run: null,
    summary,
    results: () => createReadStream(join(folder, OUTPUT_FILES.results), { highWaterMark: 2 ** 20 }),
  });
}
