import type { VersionQuery } from '@credence/client';
import { quoteAll } from '@credence/contracts';

import { factsTable, paragraphs, table, when } from './output.ts';

type Version = VersionQuery['version'];

/** A run of layers with one shape is shown by its ends, if it is longer than this. */
const MOST_ALIKE = 3;

export const tagsText = (tags: Version['tags']): string =>
  tags.map(({ key, value }) => (value ? `${key}=${value}` : key)).join(' ');

export const tagValues = (tags: Version['tags']): Record<string, string> =>
  Object.fromEntries(tags.map(({ key, value }) => [key, value]));

export function versionText(version: Version): string {
  const { reference, method, base, trainedOn, sha256, sourceSha256, manifest } = version;
  const { task, classes, scores, errorScore, oodScore, conditional, options, cuts } = manifest;
  const facts = {
    Description: version.description,
    Aliases: version.aliases.join(', '),
    Tags: tagsText(version.tags),
    Archived: version.archivedAt && when(version.archivedAt),
    Method: base
      ? `${method}, on ${base.reference}`
      : `${method}${version.selfReported ? ', self-reported' : ''}`,
    Task: task.replace('_', '-'),
    Dataset: trainedOn?.reference,
    Classes: quoteAll(classes),
    Scores: `${scores.join(', ')}; ${errorScore} for errors, ${oodScore} for OOD`,
    Options: Object.entries(options)
      .map(([name, value]) => `${name}=${String(value)}`)
      .join(' '),
    Guarantees:
      conditional && 'conditional: it may have been trained on the calibration and test rows',
    'SHA-256': sha256,
    'Its model file': sourceSha256,
    Comments: version.comments.map(
      ({ createdAt, createdBy, text }) => `${when(createdAt)} ${createdBy.handle}: ${text}`,
    ),
  };
  return paragraphs([
    factsTable(reference, facts),
    cuts.length > 0 &&
      table([
        ['Layers, for --set layer=NAME'],
        ...cuts.map(({ name, shape }) => [`  ${shape.join(' x ')}`, name]),
      ]),
  ]);
}

/** A line for each run of layers with one shape. */
export function cutsText(reference: string, cuts: Version['manifest']['cuts']): string {
  const runs: [shape: string, names: string[]][] = [];
  for (const { name, shape } of cuts) {
    if (runs.at(-1)?.[0] !== shape.join(' x ')) runs.push([shape.join(' x '), []]);
    runs.at(-1)![1].push(name);
  }
  return table([
    [`Layers, for --set layer=NAME. "credence model show ${reference}" lists them all.`],
    ...runs.map(([shape, names]) => [
      `  ${shape}`,
      (names.length > MOST_ALIKE
        ? [names[0], `${names.length - 2} more`, names.at(-1)]
        : names
      ).join(', '),
    ]),
  ]);
}
