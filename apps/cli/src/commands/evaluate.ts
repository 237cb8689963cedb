import {
  PredictionsReportDocument,
  VersionDocument,
  VersionEvaluateDocument,
  type Client,
  type SubmittedFragment,
} from '@credence/client';
import { checkName, type EvaluatedSplit, type OperatingPoint } from '@credence/contracts';
import { Option } from 'commander';

import { connect } from '../connect.ts';
import { checkWritable } from '../download.ts';
import { showEvaluation, type Downloads } from '../evaluations.ts';
import {
  alphaOption,
  detachOption,
  falseAlarmOption,
  inProject,
  oodOption,
  splitOption,
  VERSION,
  type RunOptions,
} from '../options.ts';
import { finishRun } from '../runs.ts';
import { warn } from '../terminal/output.ts';
import { openForUpload, statReadable } from '../upload.ts';

interface EvaluateOptions extends RunOptions, OperatingPoint, Downloads {
  split: EvaluatedSplit;
  ood: string[];
  predictions?: string;
  model?: string;
  dataset?: string;
  attach?: string;
  errorScore?: string;
  oodScore?: string;
}

export const evaluate = inProject(
  'evaluate',
  'measure a model version on a dataset, or predictions that were made elsewhere',
)
  .argument('[version]', VERSION)
  .argument('[dataset]')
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
  .addOption(detachOption)
  .optionsGroup('For predictions made elsewhere, in place of a version and a dataset:')
  .option(
    '--predictions <file>',
    'a table with label, each p_CLASS, and any score_NAME, id, group and ood',
  )
  .option('--model <name>', 'the model to add the self-reported version to')
  .option('--dataset <dataset>', 'gives the labels; rows are joined to it by id')
  .option('--attach <file>', 'a model file or folder to keep with it; it is never opened')
  .option('--error-score <name>', "the score that ranks its mistakes; by default, the file's first")
  .option('--ood-score <name>', 'the score that detects unfamiliar rows; by default, its last')
  .action(
    async (version: string | undefined, dataset: string | undefined, options: EvaluateOptions) => {
      const client = connect();
      for (const file of [options.out, options.maps]) if (file) checkWritable(file);
      if (/\.(csv|tsv|json|xlsx)$/i.test(options.out ?? ''))
        warn([
          `${options.out} will hold Parquet, despite its name. "credence predict" writes CSV and JSON.`,
        ]);
      const submitted = await (options.predictions === undefined
        ? measure(client, version, dataset, options)
        : report(client, version, options));
      await finishRun(client, submitted, version ?? options.model!, options, showEvaluation);
    },
  );

async function measure(
  client: Client,
  version: string | undefined,
  dataset: string | undefined,
  options: EvaluateOptions,
): Promise<SubmittedFragment> {
  const { project, split, ood, falseAlarmRate, alpha, model, attach, errorScore, oodScore } =
    options;
  if (!version || !dataset || options.dataset || model || attach || errorScore || oodScore)
    throw new Error(
      'Write either "evaluate VERSION DATASET" or "evaluate --predictions FILE --model NAME".',
    );
  if (options.maps) {
    const { manifest } = (await client.request(VersionDocument, { project, reference: version }))
      .version;
    if (manifest.task !== 'super_resolution')
      throw new Error(
        `${version} does ${manifest.task}, and only super-resolution has maps. Use --out.`,
      );
  }
  return client.mutate(VersionEvaluateDocument, {
    input: { project, version, dataset, split, ood, falseAlarmRate, alpha },
  });
}

async function report(
  client: Client,
  version: string | undefined,
  options: EvaluateOptions,
): Promise<SubmittedFragment> {
  const {
    project,
    predictions,
    model,
    dataset,
    attach,
    split,
    errorScore,
    oodScore,
    falseAlarmRate,
    alpha,
  } = options;
  if (version || !model)
    throw new Error('--predictions makes a new version. Give --model NAME, and no version.');
  if (options.ood.length > 0 || options.maps)
    throw new Error(
      '--predictions takes no --ood or --maps. Name the OOD set of each row in a column "ood".',
    );
  // Before the uploads, which may be long.
  checkName(model);
  if (attach) statReadable(attach);
  const uploadId = await client.upload(project, await openForUpload(predictions!));
  const attachmentId = attach && (await client.upload(project, await openForUpload(attach)));
  const input = {
    project,
    model,
    uploadId,
    attachmentId,
    dataset,
    split,
    errorScore,
    oodScore,
    falseAlarmRate,
    alpha,
  };
  return client.mutate(PredictionsReportDocument, { input });
}
