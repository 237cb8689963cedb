import { badInput, findColumn, quote, type DatasetOptions, type Task } from '@credence/contracts';

import type { Source } from '../sources/source.ts';

/** The user's options, with each column as a position. */
export interface Choices {
  label: number | undefined;
  task: Task | null;
  group: number | undefined;
  time: number | undefined;
  drop: number[];
  keep: number[];
}

export function resolveChoices(
  { names, implied, images }: Source,
  options: DatasetOptions,
): Choices {
  const find = (flag: string, column: string): number => findColumn(names, column, flag);
  const optional = (flag: 'label' | 'group' | 'time'): number | undefined =>
    options[flag] === null ? undefined : find(`--${flag}`, options[flag]);
  const drop = options.drop.map((column) => find('--drop', column));
  const keep = options.keep.map((column) => find('--keep', column));
  // Dropping the label that folders imply makes the images unlabelled.
  const label =
    optional('label') ?? (drop.includes(implied?.label ?? -1) ? undefined : implied?.label);
  const task = options.task ?? (label === implied?.label ? implied?.task : undefined) ?? null;

  const contested = drop.find((position) => position === label || keep.includes(position));
  if (contested !== undefined)
    throw badInput(`Column ${quote(names[contested]!)} cannot be both dropped and used.`);
  if (task === 'super-resolution') {
    if (!images || label !== undefined)
      throw badInput('Super-resolution takes a folder of images, and no --label.');
  } else if (task !== null && label === undefined) {
    throw badInput(
      `There are no labels for ${task}. ${images ? 'Sort the images into class folders, or add a table of labels' : 'Name a column with --label'}.`,
    );
  }
  return { label, task, group: optional('group'), time: optional('time'), drop, keep };
}
