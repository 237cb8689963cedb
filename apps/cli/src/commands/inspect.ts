import { ComparisonDocument, InspectionDocument } from '@credence/client';
import { LIMITS, type EvaluatedSplit } from '@credence/contracts';

import { connect } from '../connect.ts';
import {
  inProject,
  samplesOption,
  share,
  splitOption,
  VERSION,
  type CommonOptions,
} from '../options.ts';
import { cellsOf } from '../samples.ts';
import { rowsText } from '../terminal/comparison.ts';
import { inspectionText } from '../terminal/inspection.ts';
import { print, warn } from '../terminal/output.ts';

interface InspectOptions extends CommonOptions {
  dataset?: string;
  split?: EvaluatedSplit;
  by?: string;
  samples: number;
  targetError?: number;
  confidence: number;
}

export const inspect = inProject(
  'inspect',
  "break a version's results down, and find a threshold to abstain at",
)
  .argument('<version>', VERSION)
  .option('--dataset <dataset>', 'one that it was evaluated on; by default, its own')
  .addOption(splitOption())
  .option(
    '--by <column>',
    "give results for each of a column's values; by default, for the dataset's groups",
  )
  .option(
    '--target-error <share>',
    'find the threshold below which at most this share of rows is wrong',
    share,
  )
  .option('--confidence <share>', 'with which that holds for new rows', share, 0.95)
  .addOption(samplesOption('that it was surest of, and got wrong', 5))
  .addHelpText('after', '\nWith --json it also gives the points of every curve.')
  .action(async (version: string, options: InspectOptions) => {
    const { project, by, samples, targetError, confidence } = options;
    const client = connect();
    const asked = { project, dataset: options.dataset, split: options.split };
    const { comparison } = await client.request(ComparisonDocument, {
      ...asked,
      versions: [version],
    });
    const { dataset, split, rows, groups, warnings } = comparison;
    const { reference } = comparison.baseline.version;
    const { analysis, curves } = (
      await client.request(InspectionDocument, {
        ...asked,
        version: reference,
        by,
        samples,
        withGroups: Boolean(by) || (groups ?? 0) <= LIMITS.groups,
        withCurves: Boolean(options.json),
        abstains: targetError !== undefined,
        targetError: targetError ?? 0,
        confidence,
      })
    ).comparison.baseline;
    const cells = await cellsOf(
      client,
      project,
      dataset,
      analysis.confidentMistakes.map(({ id }) => id),
    );
    const result = {
      version: reference,
      dataset: dataset?.reference ?? null,
      split,
      rows,
      warnings,
      ...analysis,
      confidentMistakes: analysis.confidentMistakes.map((each) => ({
        ...each,
        cells: cells.get(each.id) ?? null,
      })),
      curves: { ...curves, ...analysis.curves },
    };
    print(
      options,
      result,
      () =>
        `${reference}. ${rowsText(comparison)} Brackets are 95% intervals.\n\n${inspectionText(analysis, cells, options)}`,
    );
    warn(warnings);
  });
