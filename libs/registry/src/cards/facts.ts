import { plural, type Manifest } from '@credence/contracts';

import { asStoredTable } from '../datasets/versions.ts';
import { tagsOf } from '../models/notes.ts';
import type { NamedModelVersion } from '../models/versions.ts';
import type { Transaction } from '../storage/database.ts';
import { nameOf, when } from './decisions.ts';
import { list, section, table } from './markdown.ts';

export async function facts(
  tx: Transaction,
  version: NamedModelVersion,
  manifest: Manifest,
): Promise<string> {
  const { device, software } = await tx.run.findUniqueOrThrow({ where: { id: version.runId } });
  const aliases = await tx.alias.findMany({
    where: { versionId: version.id },
    orderBy: { name: 'asc' },
  });
  const pairs = (record: object): string =>
    Object.entries(record)
      .map(([name, value]) => `${name}=${value}`)
      .join(', ');
  const rows = Object.entries({
    Task: manifest.task,
    Method: version.selfReported
      ? 'Predictions made elsewhere, and self-reported'
      : manifest.method,
    'Built on': manifest.bases.map(({ reference }) => reference).join(', '),
    Predicts:
      manifest.classes.length > 0
        ? `${manifest.label}: ${manifest.classes.join(', ')}`
        : manifest.label,
    Scores: `${manifest.errorScore} for mistakes, and ${manifest.oodScore} for unfamiliar inputs`,
    Options: pairs(manifest.options),
    Seed: version.selfReported ? '' : String(manifest.seed),
    Made: `${when(version.createdAt)}, by ${await nameOf(tx, version.createdById)}`,
    Environment: [device, pairs(Object(software))].filter(Boolean).join('; '),
    Aliases: aliases.map(({ name }) => name).join(', '),
    Tags: tagsOf(version)
      .map(({ key, value }) => (value ? `${key}=${value}` : key))
      .join(', '),
    Archived: version.archivedAt ? when(version.archivedAt) : '',
    'SHA-256': version.sha256,
    "Its model file's": version.sourceSha256 ?? '',
  });
  return section(
    2,
    'Model',
    table(
      ['Fact', 'Value'],
      rows.filter(([, value]) => value),
    ),
  );
}

export async function data(
  tx: Transaction,
  { datasetVersionId: id }: NamedModelVersion,
): Promise<string> {
  if (id === null) return '';
  const dataset = await tx.datasetVersion.findUniqueOrThrow({
    where: { id },
    include: { dataset: true },
  });
  const { reference, profile } = asStoredTable(dataset);
  const { rows, splits, splitRule, columns, classes, warnings } = profile;
  const known = Object.entries({
    Dataset: `${reference}, ${plural(rows, 'row')}`,
    Splits: `${Object.entries(splits)
      .map(([split, count]) => `${split} ${count}`)
      .join(', ')} (${splitRule})`,
    Features: columns.flatMap(({ name, role }) => (role === 'feature' ? name : [])).join(', '),
    Classes: classes.map((each) => `${each.name} (${each.rows})`).join(', '),
    'SHA-256': dataset.sha256,
  });
  return section(
    2,
    'Data',
    table(
      ['Fact', 'Value'],
      known.filter(([, value]) => value),
    ),
    list(warnings),
  );
}
