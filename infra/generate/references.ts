import { DEFAULT_IMPORT_OPTIONS, importOptions, type MethodEntry } from '@credence/contracts';
import type { Command } from 'commander';

import { program } from '../../apps/cli/src/program.ts';

const page = (title: string, parts: string[]): string =>
  `${['<!-- Made by `npm run generate`. -->', `# ${title}`, ...parts].join('\n\n')}\n`;

const table = (titles: string[], rows: string[][]): string =>
  [titles, titles.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', String.raw`\|`)).join(' | ')} |`)
    .join('\n');

const code = (value: unknown): string =>
  `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;

function sectionsOf(command: Command, path: string): string[] {
  if (command.commands.length > 0)
    return command.commands.flatMap((each) => sectionsOf(each, `${path} ${each.name()}`));
  const help = command
    .configureHelp({ helpWidth: 120 })
    .configureOutput({ getOutHasColors: () => false })
    .helpInformation();
  return [`## ${path}`, `\`\`\`\n${help}\`\`\``];
}

export const commandReference = (): string => page('Commands', sectionsOf(program, 'credence'));

function methodSection({
  name,
  tasks,
  needsBase,
  description,
  options,
  scores,
}: MethodEntry): string[] {
  const settings = Object.entries(options).map(([option, each]) => [
    code(option),
    code(each.default),
    each.description,
  ]);
  const results = Object.entries(scores).map(([score, meaning]) => [code(score), meaning]);
  return [
    `## ${name}: ${tasks.join(', ')}${needsBase ? ', on a base' : ''}`,
    description,
    ...(settings.length > 0 ? [table(['Option', 'Default', 'Is'], settings)] : []),
    ...(results.length > 0 ? [table(['Score', 'Is'], results)] : []),
  ];
}

export function optionReference(methods: MethodEntry[]): string {
  const ofImports = Object.entries(importOptions.shape).map(([name, { description }]) => [
    code(name),
    code(DEFAULT_IMPORT_OPTIONS[name as keyof typeof importOptions.shape]),
    description!,
  ]);
  return page('Options', [
    'Give each as `--set OPTION=VALUE`. A list has commas.',
    ...methods.flatMap(methodSection),
    '## model import',
    table(['Option', 'Default', 'Is'], ofImports),
  ]);
}
