import { ModelTrainDocument, RunGroupTrainDocument } from '@credence/client';
import { catalogue, LIMITS, type OperatingPoint } from '@credence/contracts';
import { Command } from 'commander';

import { connect } from '../connect.ts';
import { showEvaluation } from '../evaluations.ts';
import { finishGroup } from '../groups.ts';
import {
  alphaOption,
  DATASET,
  detachOption,
  falseAlarmOption,
  jsonOption,
  oodOption,
  parseSettings,
  projectOption,
  repeatable,
  setOption,
  wholeNumber,
  type RunOptions,
} from '../options.ts';
import { finishRun } from '../runs.ts';
import { methodsText } from '../terminal/methods.ts';

interface TrainOptions extends RunOptions, OperatingPoint {
  model: string;
  method?: string;
  base?: string;
  preset?: string;
  ood: string[];
  seed: number;
  gpu?: true;
  seeds?: number;
  set: string[];
  search: string[];
  trials?: number;
  chooseBy?: string;
}

export const train = new Command('train')
  .description('train the next version of a model, and measure it on the test split')
  .argument('<dataset>', DATASET)
  .requiredOption('--model <name>', 'the model to add the version to')
  .option(
    '--method <name>',
    'one of the methods below; by default, the first that fits the task and --base',
  )
  .option('--base <version>', 'the version to build on, for a method that needs one')
  .option('--preset <name>', '"paper" follows the ReconstructionNet paper')
  .addOption(setOption)
  .addOption(oodOption)
  .addOption(falseAlarmOption)
  .addOption(alphaOption)
  .option(
    '--seed <n>',
    'fixes the first weights and the order of rows',
    wholeNumber(0, 2 ** 31 - 1),
    0,
  )
  .option('--seeds <k>', 'train k versions, and report mean ± sd', wholeNumber(1, LIMITS.seeds))
  .addOption(
    repeatable(
      '--search <option=values>',
      'choose an option on the validation split, from a/b/c or from low..high',
    ),
  )
  .option(
    '--trials <n>',
    'search n random points, and not the whole grid',
    wholeNumber(1, LIMITS.trials),
  )
  .option(
    '--choose-by <metric>',
    'what a search picks its best trial by (default: nll, or ause for super-resolution)',
  )
  .option('--gpu', 'wait for a worker with a GPU, and train on that')
  .addOption(projectOption)
  .addOption(detachOption)
  .addOption(jsonOption)
  .addHelpText('after', () => methodsText(catalogue.methods))
  .action(async (dataset: string, options: TrainOptions) => {
    const { json: _json, detach: _detach, ...asked } = options;
    const { set, search: ranges, seeds, trials, chooseBy, ...one } = asked;
    if (chooseBy !== undefined && ranges.length === 0)
      throw new Error('--choose-by needs --search.');
    const input = { ...one, dataset, options: parseSettings('--set', set) };
    const search = Object.fromEntries(
      Object.entries(parseSettings('--search', ranges)).map(([name, values]) => [
        name,
        values.includes('..') ? values : values.split('/'),
      ]),
    );
    const client = connect();
    if (seeds === undefined && trials === undefined && ranges.length === 0)
      return finishRun(
        client,
        await client.mutate(ModelTrainDocument, { input }),
        input.model,
        options,
        showEvaluation,
      );
    const { group } = await client.mutate(RunGroupTrainDocument, {
      input: { ...input, seeds, search, trials, chooseBy },
    });
    await finishGroup(client, group!.id, Object.keys(search), options);
  });
