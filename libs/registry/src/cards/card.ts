import {
  formatValue,
  gateResult,
  manifest as manifestSchema,
  plural,
  type Manifest,
} from '@credence/contracts';

import { handleOf } from '../access/members.ts';
import { alignMetrics } from '../comparisons/align.ts';
import { asStoredTable, storedTableById } from '../datasets/versions.ts';
import { evidenceOf, findMeasured } from '../evaluations/evidence.ts';
import { tagsOf } from '../models/notes.ts';
import { referenceOf, type NamedModelVersion } from '../models/versions.ts';
import type { Registry } from '../registry.ts';
import type { Transaction } from '../storage/database.ts';
import { asHtml, list, plain, section, table } from './markdown.ts';

export const CardFormat = { MARKDOWN: 'MARKDOWN', HTML: 'HTML' } as const;

const when = (time: Date): string => `${time.toISOString().slice(0, 16).replace('T', ' ')} UTC`;

const nameOf = async (tx: Transaction, id: string): Promise<string> =>
  handleOf(await tx.user.findUniqueOrThrow({ where: { id } }));

/** All that the record says of a version that the caller has already been given. */
export async function modelCard(
  { db }: Registry,
  id: string,
  format: keyof typeof CardFormat,
): Promise<string> {
  const version = await db.modelVersion.findUniqueOrThrow({
    where: { id },
    include: { model: true },
  });
  const manifest = manifestSchema.parse(version.manifest);
  const title = `Model card: ${referenceOf(version)}`;
  const markdown = section(
    1,
    title,
    ...[version.model.description, version.description]
      .flatMap((text) => text.split(/\n\s*\n/))
      .map(plain),
    await facts(db, version, manifest),
    await data(db, version),
    await evaluations(db, version, manifest),
    await decisions(db, version),
  );
  return format === 'HTML' ? asHtml(title, markdown) : `${markdown}\n`;
}

async function facts(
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

async function data(tx: Transaction, { datasetVersionId: id }: NamedModelVersion): Promise<string> {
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

async function evaluations(
  tx: Transaction,
  version: NamedModelVersion,
  { task }: Manifest,
): Promise<string> {
  const measured = await findMeasured(tx, { modelVersionId: version.id });
  const blocks: string[] = [];
  for (const same of Map.groupBy(
    measured,
    (each) => `${each.datasetVersionId} ${each.split}`,
  ).values()) {
    const evidence = evidenceOf(version, same);
    const { datasetVersionId: id, split, rows, fittedRows, warnings } = evidence.evaluation;
    const where =
      id === null
        ? 'the reported rows'
        : `${(await storedTableById(tx, id)).reference}, ${split === 'all' ? 'every split' : 'test split'}`;
    const tables = alignMetrics([evidence], task, evidence.operatingPoint).map(
      ({ title, rows: metrics }) =>
        table(
          [title, 'Better', 'Value', '95% interval'],
          metrics.map(({ title: name, better, cells: [cell] }) => [
            name,
            better === 'target' ? 'near its target' : better,
            formatValue(cell!.value),
            cell!.reason ?? `${formatValue(cell!.low)} to ${formatValue(cell!.high)}`,
          ]),
        ),
    );
    const doubts = [
      ...(fittedRows > 0
        ? [`It was fitted on ${fittedRows} of these rows, which flatters it.`]
        : []),
      ...warnings,
    ];
    blocks.push(section(3, `On ${where}, ${plural(rows, 'row')}`, list(doubts), ...tables));
  }
  const limits =
    'These figures hold for inputs that are drawn as these rows were. Intervals cover the sampling of rows, and not of training seeds.';
  return section(2, 'Evaluation', blocks.length > 0 ? limits : 'It has none.', ...blocks);
}

async function decisions(
  tx: Transaction,
  { id: versionId, modelId }: NamedModelVersion,
): Promise<string> {
  const order = { orderBy: { createdAt: 'asc' } } as const;
  const blocks: string[] = [];
  const reviews = { ...order, include: { createdBy: true } };
  for (const promotion of await tx.promotion.findMany({
    where: { versionId },
    include: { reviews },
    ...order,
  })) {
    const { number, alias, status, createdAt, createdById, override, comment } = promotion;
    const said = (text: string | null): string => (text ? `: ${text}` : '.');
    const events = [
      `Requested on ${when(createdAt)} by ${await nameOf(tx, createdById)}${said(comment)}`,
      ...promotion.reviews.map(
        (review) =>
          `${review.approves ? 'Approved' : 'Rejected'} on ${when(review.createdAt)} by ${handleOf(review.createdBy)}${review.revision === promotion.revision ? '' : ' (lapsed)'}${said(review.comment)}`,
      ),
      ...(override ? [`An admin set the gates and approvals aside${said(override)}`] : []),
    ];
    const gates = gateResult
      .array()
      .parse(promotion.gates)
      .map(({ rule, passed, finding }) => [rule, passed ? 'passed' : 'FAILED', finding]);
    blocks.push(
      section(
        3,
        `Promotion ${number}, to ${alias}: ${status.toLowerCase()}`,
        list(events),
        table(['Gate', 'Result', 'Finding'], gates),
      ),
    );
  }
  const moves = await tx.aliasMove.findMany({ where: { modelId }, ...order });
  const tenures = moves.flatMap(({ alias, createdAt, versionId: held }, i) => {
    const next = moves.slice(i + 1).find((move) => move.alias === alias);
    return held === versionId
      ? [[alias, when(createdAt), next ? when(next.createdAt) : 'now']]
      : [];
  });
  const comments: string[] = [];
  for (const { text, createdById, createdAt } of await tx.comment.findMany({
    where: { versionId },
    ...order,
  }))
    comments.push(`${await nameOf(tx, createdById)}, ${when(createdAt)}: ${text}`);
  return section(
    2,
    'Governance',
    table(['Alias', 'From', 'Until'], tenures),
    ...blocks,
    section(3, 'Comments', list(comments)),
  );
}
