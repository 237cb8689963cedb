import {
  ModelImportDocument,
  VersionArchiveDocument,
  VersionDeleteDocument,
  VersionDocument,
} from '@credence/client';
import { checkName, parseImportOptions, type OperatingPoint } from '@credence/contracts';

import { connect } from '../connect.ts';
import { checkWritable, download } from '../download.ts';
import { showEvaluation } from '../evaluations.ts';
import { openModel } from '../models/files.ts';
import { pinnedOptions } from '../models/pinned.ts';
import {
  alphaOption,
  commandGroup,
  detachOption,
  falseAlarmOption,
  inProject,
  oodOption,
  parseSettings,
  setOption,
  VERSION,
  type CommonOptions,
  type RunOptions,
} from '../options.ts';
import { finishRun } from '../runs.ts';
import { importOptionsText } from '../terminal/methods.ts';
import { print, warn } from '../terminal/output.ts';
import { tagValues, versionText } from '../terminal/version.ts';
import { noteCommands } from './notes.ts';
import { retentionCommands } from './retention.ts';
import { listVersions } from './search.ts';

interface ImportOptions extends RunOptions, OperatingPoint {
  dataset: string;
  ood: string[];
  set: string[];
}

const importModel = inProject(
  'import',
  'add a model that was trained elsewhere, and measure it on the test split',
)
  .argument('<name>', 'the model to add the version to')
  .argument('<file>', 'an .onnx, .h5 or .keras file, a model.json or its folder, or a zip')
  .requiredOption('--dataset <dataset>', 'rows like those that it was trained on')
  .addOption(setOption)
  .addOption(oodOption)
  .addOption(falseAlarmOption)
  .addOption(alphaOption)
  .addOption(detachOption)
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

const show = inProject('show', 'describe a version, and list the layers at which it can be cut')
  .argument('<version>', VERSION)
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
      dataset: trainedOn?.reference ?? null,
      selfReported: version.selfReported,
      description: version.description,
      aliases: version.aliases,
      tags: tagValues(version.tags),
      archivedAt: version.archivedAt,
      comments: version.comments.map((each) => ({ ...each, createdBy: each.createdBy.handle })),
      sha256,
      sourceSha256,
      ...manifest,
      task: manifest.task.replace('_', '-'),
    };
    print(options, result, () => versionText(version));
  });

const save = inProject('download', "save a version's bundle, or the model file that it came with")
  .argument('<version>', VERSION)
  .argument('<file>')
  .option('--source', 'the file that was imported or attached')
  .action(async (reference: string, file: string, options: CommonOptions & { source?: true }) => {
    checkWritable(file);
    const client = connect();
    const { version } = await client.request(VersionDocument, {
      project: options.project,
      reference,
    });
    const path = options.source ? version.sourcePath : (version.bundlePath ?? version.sourcePath);
    if (!path) throw new Error(`${version.reference} came with no model file.`);
    await download(client, path, file);
    print(
      options,
      { version: version.reference, file },
      () => `Saved ${version.reference} as ${file}.`,
    );
    if (path !== version.bundlePath) return;
    const pinned = await pinnedOptions(client, options.project, reference);
    if (pinned.length > 0)
      warn([`For the verdicts that ${reference} gives, run this bundle with ${pinned.join(' ')}.`]);
  });

export const model = commandGroup('model', 'import, find, describe and remove model versions', [
  importModel,
  listVersions,
  show,
  save,
  ...noteCommands,
  ...retentionCommands(VersionArchiveDocument, VersionDeleteDocument),
]);
