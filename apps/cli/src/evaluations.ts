import { ComparisonDocument, EvaluatedDocument, type Client } from '@credence/client';

import { download } from './download.ts';
import type { RunOptions } from './options.ts';
import { comparisonText } from './terminal/comparison.ts';
import { depthsText } from './terminal/depths.ts';
import { explanationsText } from './terminal/explanations.ts';
import { paragraphs, print, warn } from './terminal/output.ts';
import { cutsText } from './terminal/version.ts';

export interface Downloads {
  out?: string;
  maps?: string;
}

export async function showEvaluation(
  client: Client,
  id: string,
  options: RunOptions & Downloads,
): Promise<void> {
  const { run } = await client.request(EvaluatedDocument, { id });
  const { version, dataset, predictionsPath, mapsPath, ...evaluation } = run.evaluation!;
  const { comparison } = await client.request(ComparisonDocument, {
    project: options.project,
    versions: [version.reference],
    dataset: dataset?.reference,
    split: evaluation.split,
  });
  const { reference, manifest, ...identity } = version;
  const result = {
    version: reference,
    ...identity,
    ...manifest,
    dataset: dataset?.reference ?? null,
    run: id,
    device: run.device,
    warnings: comparison.warnings,
    ...evaluation,
  };
  print(options, result, () =>
    paragraphs([
      comparisonText(comparison),
      explanationsText(evaluation.metrics),
      depthsText(evaluation.depths),
      run.kind === 'IMPORT' && cutsText(reference, manifest.cuts),
    ]),
  );
  warn(comparison.warnings);
  if (options.out) await download(client, predictionsPath, options.out);
  if (options.maps) await download(client, mapsPath!, options.maps);
}
