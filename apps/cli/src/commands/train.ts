import { ModelTrainDocument } from '@credence/client';
import { catalogue, quote } from '@credence/contracts';
import { Command } from 'commander';

import { connect } from '../connect.ts';
import {
  detachOption,
  jsonOption,
  oodOption,
  projectOption,
  repeatable,
  wholeNumber,
  type RunOptions,
} from '../options.ts';
import { finishRun } from '../runs.ts';
import { table } from '../terminal/output.ts';
import { showEvaluation } from './evaluate.ts';

interface TrainOptions extends RunOptions {
  model: string;
  method: string;
  ood: string[];
  seed: number;
  set: string[];
}

export const train = new Command('train')
  .description('train the next version of a model, and measure it on the test split')
  .argument('<dataset>', 'NAME@N, or NAME for the latest')
  .requiredOption('--model <name>', 'the model to add the version to')
  .option('--method <name>', 'one of the methods below', catalogue.defaultMethod)
  .addOption(oodOption)
  .option(
    '--seed <n>',
    'fixes the first weights and the order of rows',
    wholeNumber(0, 2 ** 31 - 1),
    0,
  )
  .addOption(repeatable('--set <option=value>', "one of the method's options; a list has commas"))
  .addOption(projectOption)
  .addOption(detachOption)
  .addOption(jsonOption)
  .addHelpText('after', describeMethods)
  .action(async (dataset: string, options: TrainOptions) => {
    const { project, model, method, ood, seed, set } = options;
    const input = {
      project,
      dataset,
      model,
      method,
      ood,
      seed,
      options: Object.fromEntries(set.map(parseSetting)),
    };
    const client = connect();
    await finishRun(
      client,
      await client.mutate(ModelTrainDocument, { input }),
      model,
      options,
      showEvaluation,
    );
  });

function parseSetting(text: string): [string, string] {
  const at = text.indexOf('=');
  if (at < 1)
    throw new Error(`--set takes OPTION=VALUE, such as epochs=50, but got ${quote(text)}.`);
  return [text.slice(0, at), text.slice(at + 1)];
}

function describeMethods(): string {
  return table(
    catalogue.methods.flatMap(({ name, description, options }) => [
      [''],
      [`${name}: ${description}`],
      ...Object.entries(options).map(([option, schema]) => [
        `  ${option}=${JSON.stringify(schema.default).replaceAll(/[[\]]/g, '')}`,
        schema.description,
      ]),
    ]),
  );
}
