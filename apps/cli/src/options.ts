import type { Role } from '@credence/client';
import {
  DEFAULT_OPERATING_POINT,
  deviceChoice,
  evaluatedSplit,
  period,
  quote,
} from '@credence/contracts';
import { Command, InvalidArgumentError, Option } from 'commander';

export interface CommonOptions {
  project: string;
  json?: true;
}

export interface RunOptions extends CommonOptions {
  detach?: true;
}

export interface ListOptions extends CommonOptions {
  limit: number;
}

export const VERSION = 'NAME@N, NAME@alias, or NAME for the latest';
export const DATASET = 'NAME@N, or NAME for the latest';

export const jsonOption = new Option('--json', 'print one JSON value');
export const projectOption = new Option('--project <name>', 'the project').default('default');
export const detachOption = new Option('--detach', "print the run's id without waiting for it");

export const splitOption = (): Option =>
  new Option('--split <split>', 'the rows to measure on').choices(evaluatedSplit.options);

export const periodOption = new Option(
  '--period <period>',
  'of the series; by default, the shortest that gives at most 60',
).choices(period.options);

export const repeatable = (
  flags: string,
  description: string,
  parse: (text: string) => unknown = String,
): Option =>
  new Option(flags, `${description} (repeatable)`)
    .argParser((value, previous: unknown[]) => [...previous, parse(value)])
    .default([], 'none');

export const oodOption = repeatable(
  '--ood <dataset>',
  'a dataset that the model should find unfamiliar',
);

export const setOption = repeatable(
  '--set <option=value>',
  'one of the options below; a list has commas',
);

export function parseSettings(flag: string, texts: string[]): Record<string, string> {
  const entries = texts.map((text) => {
    const at = text.indexOf('=');
    if (at > 0) return [text.slice(0, at), text.slice(at + 1)];
    throw new Error(`${flag} takes OPTION=VALUE, such as epochs=50, but got ${quote(text)}.`);
  });
  return Object.fromEntries(entries);
}

export function share(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError('Give a share between 0 and 1, such as 0.05.');
}

export const falseAlarmOption = new Option(
  '--false-alarm-rate <share>',
  'of familiar rows that may be called unfamiliar',
)
  .argParser(share)
  .default(DEFAULT_OPERATING_POINT.falseAlarmRate);
export const alphaOption = new Option(
  '--alpha <share>',
  'of conformal sets or intervals that may miss the label',
)
  .argParser(share)
  .default(DEFAULT_OPERATING_POINT.alpha);

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

export function number(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number, such as 7 or 0.5.');
}

export function signedNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number, such as 0.3 or -2e-4.');
}

export function parseRole(text: string): Role {
  const role = (['VIEWER', 'CONTRIBUTOR', 'REVIEWER', 'ADMIN'] as const).find(
    (each) => each === text.toUpperCase(),
  );
  if (role) return role;
  throw new InvalidArgumentError('Give viewer, contributor, reviewer or admin.');
}

export const roleOption = (description: string): Option =>
  new Option('--role <role>', description).argParser(parseRole);

export const limitOption = new Option('--limit <n>', 'the most rows to list')
  .argParser(wholeNumber(1, 1_000_000))
  .default(50);

export const samplesOption = (which: string, usual: number): Option =>
  new Option('--samples <n>', `show this many rows ${which}`)
    .argParser(wholeNumber(0, 50))
    .default(usual);

/** A command that works in a project, and can print JSON. */
export const inProject = (name: string, description: string): Command =>
  new Command(name).description(description).addOption(projectOption).addOption(jsonOption);

export const commandGroup = (name: string, description: string, commands: Command[]): Command =>
  commands.reduce(
    (group, command) => group.addCommand(command),
    new Command(name).description(description),
  );

export const deviceOption = new Option(
  '--device <name>',
  'what to train on; auto uses a GPU where that is faster',
)
  .choices(deviceChoice.options)
  .env('CREDENCE_DEVICE')
  .default('auto');
