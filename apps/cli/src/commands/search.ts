import {
  formatEstimate,
  RunSearchDocument,
  VersionSearchDocument,
  type FirstFiguresFragment,
  type MetricValueFragment,
  type RankBy,
  type RunStatus,
} from '@credence/client';
import { Option, type Command } from 'commander';

import { connect } from '../connect.ts';
import { parseBound, parseMetric, parseTag, type Chosen, type Limits } from '../criteria.ts';
import { commandGroup, inProject, limitOption, repeatable, type ListOptions } from '../options.ts';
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

/** The query's variables, and how to show the metrics that it asks about. */
function planOf({ project, method, dataset, tag: tags, where, sort, desc }: SearchOptions) {
  const shown = [
    ...new Map(
      [...(sort?.metric ? [sort.metric] : []), ...where].map((each) => [
        `${each.name} ${each.ood}`,
        each,
      ]),
    ).values(),
  ];
  return {
    filter: { method, dataset, tags, metrics: where },
    variables: {
      project,
      metrics: shown.map(({ name }) => name),
      rankBy: sort && { ...sort, direction: desc ? ('DESC' as const) : ('ASC' as const) },
    },
    figuresOf(
      evaluations: FirstFiguresFragment[],
      own?: { errorScore: string; oodScore: string; explanations: string[] },
    ): MetricValueFragment[] {
      const all = evaluations.flatMap(({ metrics }) => metrics);
      return shown.flatMap(({ name, ood }) => {
        const scores = [
          null,
          own?.explanations[0],
          ood || name === 'false_alarm_rate' ? own?.oodScore : own?.errorScore,
        ];
        return (
          all.findLast(
            (each) =>
              each.name === name &&
              scores.includes(each.score) &&
              (!ood || [each.ood, each.ood?.split('@')[0]].includes(ood)),
          ) ?? []
        );
      });
    },
  };
}

const figuresText = (figures: MetricValueFragment[]): string =>
  figures.map((figure) => `${figure.name} ${formatEstimate(figure)}`).join('  ');

export const listVersions = searching('versions')
  .option('--archived', 'the archived ones, in place of the others')
  .action(async (model: string | undefined, options: SearchOptions & { archived?: true }) => {
    const { filter, variables, figuresOf } = planOf(options);
    const request = { ...variables, filter: { ...filter, model, archived: options.archived } };
    const { nodes, hasMore } = await connect().list(VersionSearchDocument, request, options.limit);
    const rows = nodes.map(({ reference: version, trainedOn, manifest, evaluations, ...rest }) => {
      const dataset = trainedOn?.reference ?? null;
      const own = evaluations.filter(
        (each) =>
          each.split === evaluations[0]!.split && (each.dataset?.reference ?? null) === dataset,
      );
      return { version, dataset, ...rest, metrics: figuresOf(own, manifest) };
    });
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

const listRuns = searching('runs')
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
    const { filter, variables, figuresOf } = planOf(options);
    const request = {
      ...variables,
      filter: { ...filter, target, status: options.status?.toUpperCase() as RunStatus },
    };
    const { nodes, hasMore } = await connect().list(RunSearchDocument, request, options.limit);
    const rows = nodes.map(({ datasetVersion, modelVersion, evaluation, ...rest }) => ({
      ...rest,
      dataset: datasetVersion?.reference ?? null,
      version: modelVersion?.reference ?? null,
      metrics: figuresOf(evaluation ? [evaluation] : [], modelVersion?.manifest),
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

export const run = commandGroup('run', 'find runs', [listRuns]);
