import { ModelImportDocument, VersionDocument } from '@credence/client';
import { checkName, parseImportOptions, type OperatingPoint } from '@credence/contracts';
import { Command } from 'commander';

import { connect } from '../connect.ts';
import { openModel } from '../models/files.ts';
import {
  alphaOption,
  detachOption,
  falseAlarmOption,
  jsonOption,
  oodOption,
  parseSettings,
  projectOption,
  setOption,
  type CommonOptions,
  type RunOptions,
} from '../options.ts';
import { finishRun } from '../runs.ts';
import { importOptionsText } from '../terminal/methods.ts';
import { print } from '../terminal/output.ts';
import { versionText } from '../terminal/version.ts';
import { showEvaluation } from './evaluate.ts';

interface ImportOptions extends RunOptions, OperatingPoint {
  dataset: string;
  ood: string[];
  set: string[];
}

const importModel = new Command('import')
  .description('add a model that was trained elsewhere, and measure it on the test split')
  .argument('<name>', 'the model to add the version to')
  .argument('<file>', 'an .onnx, .h5 or .keras file, a model.json or its folder, or a zip')
  .requiredOption('--dataset <dataset>', 'rows like those that it was trained on')
  .addOption(setOption)
  .addOption(oodOption)
  .addOption(falseAlarmOption)
  .addOption(alphaOption)
  .addOption(projectOption)
  .addOption(detachOption)
  .addOption(jsonOption)
  .addHelpText('after', importOptionsText)
  .action(async (name: string, file: string, options: ImportOptions) => {
    const { project, dataset, ood, falseAlarmRate, alpha } = options;
    // Before the upload, which may be long.
    const checked = {
      model: checkName(name),
      options: parseImportOptions(parseSettings('--set', options.set)),
    };
    const client = connect();
    const uploadId = await client.upload(project, await openModel(file));
    const input = { ...checked, project, uploadId, dataset, ood, falseAlarmRate, alpha };
    await finishRun(
      client,
      await client.mutate(ModelImportDocument, { input }),
      name,
      options,
      showEvaluation,
    );
  });

const show = new Command('show')
  .description('describe a version, and list the layers at which it can be cut')
  .argument('<version>', 'NAME@N, or NAME for the latest')
  .addOption(projectOption)
  .addOption(jsonOption)
  .action(async (reference: string, options: CommonOptions) => {
    const { version } = await connect().request(VersionDocument, {
      project: options.project,
      reference,
    });
    const { method, sha256, sourceSha256, manifest, base, trainedOn } = version;
    const result = {
      version: version.reference,
      method,
      base: base?.reference ?? null,
      dataset: trainedOn.reference,
      sha256,
      sourceSha256,
      ...manifest,
      task: manifest.task.replace('_', '-'),
    };
    print(options, result, () => versionText(version));
  });

export const model = new Command('model')
  .description('import and inspect models')
  .addCommand(importModel)
  .addCommand(show);
