import {
  ComparisonDocument,
  EvaluatedDocument,
  VersionDocument,
  VersionEvaluateDocument,
  type Client,
} from '@credence/client';
import type { EvaluatedSplit, OperatingPoint } from '@credence/contracts';
import { Command, Option } from 'commander';

import { connect } from '../connect.ts';
import { checkWritable, download } from '../download.ts';
import {
  alphaOption,
  detachOption,
  falseAlarmOption,
  jsonOption,
  oodOption,
  projectOption,
  splitOption,
  type RunOptions,
} from '../options.ts';
import { finishRun } from '../runs.ts';
import { comparisonText } from '../terminal/comparison.ts';
import { depthsText } from '../terminal/depths.ts';
import { explanationsText } from '../terminal/explanations.ts';
import { print, warn } from '../terminal/output.ts';
import { cutsText } from '../terminal/version.ts';

interface Downloads {
  out?: string;
  maps?: string;
}

interface EvaluateOptions extends RunOptions, OperatingPoint, Downloads {
  split: EvaluatedSplit;
  ood: string[];
}

export const evaluate = new Command('evaluate')
  .description('measure a model version on a dataset')
  .argument('<version>', 'NAME@N, or NAME for the latest')
  .argument('<dataset>')
  .addOption(splitOption().default('test'))
  .addOption(oodOption)
  .addOption(falseAlarmOption)
  .addOption(alphaOption)
  .addOption(
    new Option('--out <file>', "save each row's prediction and scores, as Parquet").conflicts(
      'detach',
    ),
  )
  .addOption(
    new Option(
      '--maps <file>',
      "for super-resolution, save the enlarged images and each pixel's scores, as npz",
    ).conflicts('detach'),
  )
  .addOption(projectOption)
  .addOption(detachOption)
  .addOption(jsonOption)
  .action(async (version: string, dataset: string, options: EvaluateOptions) => {
    const { project, split, ood, falseAlarmRate, alpha } = options;
    const client = connect();
    for (const file of [options.out, options.maps]) if (file) checkWritable(file);
    if (options.maps) {
      const { manifest } = (await client.request(VersionDocument, { project, reference: version }))
        .version;
      if (manifest.task !== 'super_resolution')
        throw new Error(
          `${version} does ${manifest.task}, and only super-resolution has maps. Use --out.`,
        );
    }
    const input = { project, version, dataset, split, ood, falseAlarmRate, alpha };
    await finishRun(
      client,
      await client.mutate(VersionEvaluateDocument, { input }),
      version,
      options,
      showEvaluation,
    );
  });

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
    dataset: dataset.reference,
    split: evaluation.split,
  });
  const { reference, manifest, ...identity } = version;
  const result = {
    version: reference,
    ...identity,
    ...manifest,
    dataset: dataset.reference,
    run: id,
    device: run.device,
    warnings: comparison.warnings,
    ...evaluation,
  };
  print(options, result, () =>
    [
      comparisonText(comparison),
      explanationsText(evaluation.metrics),
      depthsText(evaluation.depths),
      run.kind === 'IMPORT' && cutsText(reference, manifest.cuts),
    ]
      .filter(Boolean)
      .join('\n\n'),
  );
  warn(comparison.warnings);
  if (options.out) await download(client, predictionsPath, options.out);
  if (options.maps) await download(client, mapsPath!, options.maps);
}
