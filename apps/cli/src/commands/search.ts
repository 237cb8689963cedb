import {
  formatEstimate,
  RunSearchDocument,
  VersionSearchDocument,
  type MetricValueFragment,
  type RankBy,
  type RunStatus,
  type VersionSearchQueryVariables,
} from '@credence/client';
import { Option, type Command } from 'commander';

import { connect } from '../connect.ts';
import { parseBound, parseMetric, parseTag, type Chosen, type Limits } from '../criteria.ts';
import { inProject, limitOption, repeatable, type ListOptions } from '../options.ts';
import { printList, when } from '../terminal/output.ts';
import { tagsText, tagValues } from '../terminal/version.ts';

interface SearchOptions extends ListOptions {
  method?: string;
  dataset?: string;
  tag: ReturnType<typeof parseTag>[];
  where: (Chosen & Limits)[];
  sort?: RankBy;
  desc?: true;
}

function parseSort(text: string): RankBy {
  if (text === 'method' || text === 'dataset')
    return { field: text === 'method' ? 'METHOD' : 'DATASET' };
  return text.startsWith('tag:')
    ? { tag: text.slice('tag:'.length) }
    : { metric: parseMetric(text) };
}

const searching = (what: string): Command =>
  inProject('list', `list ${what}, by default the newest first`)
    .argument('[model]')
    .option('--method <name>')
    .option('--dataset <dataset>', 'NAME@N, or NAME for any of its versions')
    .addOption(repeatable('--tag <tag>', 'KEY or KEY=VALUE', parseTag))
    .addOption(
      repeatable('--where <limit>', "such as 'accuracy>=0.9' or 'ood_auroc:red>=0.8'", parseBound),
    )
    .option(
      '--sort <key>',
      'a metric, tag:KEY, method or dataset; rows that lack it come last',
      parseSort,
    )
    .option('--desc', 'sort from the greatest')
    .addOption(limitOption);

/** @param more What only versions, or only runs, can be filtered by. */
function variablesOf<More>(
  { project, method, dataset, tag: tags, where, sort, desc }: SearchOptions,
  more: More,
): Omit<VersionSearchQueryVariables, 'first'> & { filter: More } {
  const asked = [sort?.metric ?? [], where].flat().map(({ name, ood }) => ({ name, ood }));
  return {
    project,
    filter: { method, dataset, tags, metrics: where, ...more },
    rankBy: sort && { ...sort, direction: desc ? 'DESC' : 'ASC' },
    metrics: [...new Map(asked.map((each) => [`${each.name} ${each.ood}`, each])).values()],
  };
}

const figuresText = (figures: MetricValueFragment[]): string =>
  figures.map((figure) => `${figure.name} ${formatEstimate(figure)}`).join('  ');

export const listVersions = searching('versions')
  .option('--archived', 'the archived ones, in place of the others')
  .action(async (model: string | undefined, options: SearchOptions & { archived?: true }) => {
    const request = variablesOf(options, { model, archived: options.archived });
    const { nodes, hasMore } = await connect().list(VersionSearchDocument, request, options.limit);
    const rows = nodes.map(({ reference: version, trainedOn, ...rest }) => ({
      version,
      dataset: trainedOn?.reference ?? null,
      ...rest,
    }));
    printList(
      options,
      { nodes: rows, hasMore },
      (row) => ({ ...row, tags: tagValues(row.tags) }),
      (row) => [
        row.version,
        when(row.createdAt),
        row.method,
        row.dataset ?? '–',
        figuresText(row.metrics),
        row.aliases.join(', '),
        tagsText(row.tags),
      ],
    );
  });

export const listRuns = searching('runs')
  .addOption(
    new Option('--status <status>').choices([
      'queued',
      'running',
      'succeeded',
      'failed',
      'cancelled',
    ]),
  )
  .action(async (target: string | undefined, options: SearchOptions & { status?: string }) => {
    const request = variablesOf(options, {
      target,
      status: options.status?.toUpperCase() as RunStatus,
    });
    const { nodes, hasMore } = await connect().list(RunSearchDocument, request, options.limit);
    const rows = nodes.map(({ datasetVersion, modelVersion, ...rest }) => ({
      ...rest,
      dataset: datasetVersion?.reference ?? null,
      version: modelVersion?.reference ?? null,
    }));
    printList(
      options,
      { nodes: rows, hasMore },
      (row) => row,
      (row) => [
        row.id,
        when(row.createdAt),
        row.kind.toLowerCase(),
        row.status.toLowerCase(),
        row.version ?? row.target,
        row.method ?? '',
        row.dataset ?? '',
        figuresText(row.metrics),
      ],
    );
  });
