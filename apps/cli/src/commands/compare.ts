import {
  comparePath,
  ComparisonDocument,
  ComparisonEvaluateDocument,
  type ComparisonQuery,
} from '@credence/client';
import type { EvaluatedSplit } from '@credence/contracts';

import { connect } from '../connect.ts';
import {
  inProject,
  repeatable,
  samplesOption,
  splitOption,
  VERSION,
  type CommonOptions,
} from '../options.ts';
import { watchAll } from '../runs.ts';
import { cellsOf, type Cells } from '../samples.ts';
import { comparisonText } from '../terminal/comparison.ts';
import { findingsText } from '../terminal/findings.ts';
import { paragraphs, print, warn } from '../terminal/output.ts';

interface CompareOptions extends CommonOptions {
  baseline?: string;
  dataset?: string;
  split?: EvaluatedSplit;
  evaluate?: true;
  ood: string[];
  samples: number;
}

export const compare = inProject(
  'compare',
  'say which of some versions is better, on the same rows',
)
  .argument('<versions...>', VERSION)
  .option('--baseline <version>', 'what differences are from; by default, the first')
  .option('--dataset <dataset>', 'by default, one that all of them were evaluated on')
  .addOption(splitOption())
  .option('--evaluate', 'first run the evaluations that are missing')
  .addOption(
    repeatable('--ood <dataset>', 'one more OOD set to measure all of them on; implies --evaluate'),
  )
  .addOption(samplesOption('on which each differs most from the baseline', 0))
  .action(async (versions: string[], options: CompareOptions) => {
    const { project, baseline, dataset, split, ood, samples } = options;
    const client = connect();
    const request = { project, versions, baseline, dataset, split };
    if (options.evaluate || ood.length > 0)
      await watchAll(
        client,
        await client.mutate(ComparisonEvaluateDocument, { input: { ...request, ood } }),
      );
    const { comparison } = await client.request(ComparisonDocument, { ...request, samples });
    const { entries } = comparison;
    const ids = entries.flatMap(
      ({ disagreements }) => disagreements?.samples.map(({ version }) => version.id) ?? [],
    );
    const cells = await cellsOf(client, project, comparison.dataset, ids);
    const url =
      client.url +
      comparePath({
        ...request,
        versions: entries.map(({ version }) => version.reference),
        baseline: baseline && comparison.baseline.version.reference,
      });
    print(options, { ...resultOf(comparison, cells), url }, () =>
      paragraphs([comparisonText(comparison), findingsText(comparison, cells), `Curves: ${url}`]),
    );
    warn(comparison.warnings);
  });

function resultOf(comparison: ComparisonQuery['comparison'], cells: Map<string, Cells>): object {
  const { dataset, split, rows, groups, warnings, entries, sections, seedGroups, options } =
    comparison;
  const all = sections.flatMap((section) => section.rows);
  const named = (row: (typeof all)[number], entry: number): object => {
    const { name, score, ood } = row.cells[entry]!;
    return { name, score, ood };
  };
  const references = entries.map(({ version }) => version.reference);
  return {
    dataset: dataset?.reference ?? null,
    split,
    rows,
    groups,
    warnings,
    baseline: comparison.baseline.version.reference,
    versions: entries.map(
      ({ version: { reference, method, manifest }, metrics, disagreements }, i) => ({
        version: reference,
        method,
        ...manifest,
        metrics,
        differences: all.flatMap((row) =>
          row.differences[i] ? { ...named(row, i), ...row.differences[i] } : [],
        ),
        disagreements: disagreements && {
          ...disagreements,
          samples: disagreements.samples.map((pair) => ({
            ...pair,
            cells: cells.get(pair.version.id) ?? null,
          })),
        },
      }),
    ),
    seedGroups: seedGroups.map(({ versions }, g) => ({
      versions: versions.map(({ reference }) => reference),
      metrics: all.map((row) => ({
        ...named(row, references.indexOf(versions[0]!.reference)),
        ...row.spreads[g],
      })),
    })),
    options,
  };
}
