import { evaluatedSplit } from '@credence/contracts';
import { InvalidArgumentError, Option } from 'commander';

export interface CommonOptions {
  project: string;
  json?: true;
}

export interface RunOptions extends CommonOptions {
  detach?: true;
}

export const jsonOption = new Option('--json', 'print one JSON value');
export const projectOption = new Option('--project <name>', 'the project').default('default');
export const detachOption = new Option('--detach', "print the run's id without waiting for it");

export const splitOption = (): Option =>
  new Option('--split <split>', 'the rows to measure on').choices(evaluatedSplit.options);

export const repeatable = (flags: string, description: string): Option =>
  new Option(flags, `${description} (repeatable)`)
    .argParser((value, previous: string[]) => [...previous, value])
    .default([], 'none');

export const oodOption = repeatable(
  '--ood <dataset>',
  'a dataset that the model should find unfamiliar',
);

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
