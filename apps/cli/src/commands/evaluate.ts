import {
  ComparisonDocument,
  EvaluatedDocument,
  VersionEvaluateDocument,
  type Client,
} from '@credence/client';
import type { EvaluatedSplit, OperatingPoint } from '@credence/contracts';
import { Command } from 'commander';

import { connect } from '../connect.ts';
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
import { explanationsText } from '../terminal/explanations.ts';
import { print } from '../terminal/output.ts';

interface EvaluateOptions extends RunOptions, OperatingPoint {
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
  .addOption(projectOption)
  .addOption(detachOption)
  .addOption(jsonOption)
  .action(async (version: string, dataset: string, options: EvaluateOptions) => {
    const { project, split, ood, falseAlarmRate, alpha } = options;
    const client = connect();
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
  options: RunOptions,
): Promise<void> {
  const { run } = await client.request(EvaluatedDocument, { id });
  const { version, dataset, ...evaluation } = run.evaluation!;
  const { comparison } = await client.request(ComparisonDocument, {
    project: options.project,
    versions: [version.reference],
    dataset: dataset.reference,
    split: evaluation.split,
  });
  const { reference, method, sha256 } = version;
  const result = {
    version: reference,
    method,
    sha256,
    dataset: dataset.reference,
    run: id,
    device: run.device,
  };
  print(options, { ...result, warnings: comparison.warnings, ...evaluation }, () =>
    [comparisonText(comparison), explanationsText(evaluation.metrics)].filter(Boolean).join('\n\n'),
  );
}
