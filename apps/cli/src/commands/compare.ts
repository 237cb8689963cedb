import { comparePath, ComparisonDocument } from '@credence/client';
import type { EvaluatedSplit } from '@credence/contracts';
import { Command } from 'commander';

import { connect } from '../connect.ts';
import { jsonOption, projectOption, splitOption, type CommonOptions } from '../options.ts';
import { comparisonText } from '../terminal/comparison.ts';
import { print, warn } from '../terminal/output.ts';

interface CompareOptions extends CommonOptions {
  dataset?: string;
  split?: EvaluatedSplit;
}

export const compare = new Command('compare')
  .description('set model versions side by side, on the same rows')
  .argument('<versions...>', 'NAME@N, or NAME for the latest')
  .option('--dataset <dataset>', 'by default, one that all of them were evaluated on')
  .addOption(splitOption())
  .addOption(projectOption)
  .addOption(jsonOption)
  .action(async (versions: string[], options: CompareOptions) => {
    const client = connect();
    const request = {
      project: options.project,
      versions,
      dataset: options.dataset,
      split: options.split,
    };
    const { comparison } = await client.request(ComparisonDocument, request);
    const { dataset, split, rows, warnings, entries } = comparison;
    const url =
      client.url +
      comparePath({ ...request, versions: entries.map(({ version }) => version.reference) });
    const compared = entries.map(({ version: { reference, method, manifest }, metrics }) => ({
      version: reference,
      method,
      ...manifest,
      metrics,
    }));
    const result = { dataset: dataset.reference, split, rows, warnings, url, versions: compared };
    print(options, result, () => `${comparisonText(comparison)}\n\nCurves: ${url}`);
    warn(warnings);
  });
