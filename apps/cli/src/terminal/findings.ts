import { verdictsOn, type ComparisonQuery } from '@credence/client';
import { plural } from '@credence/contracts';

import type { Cells } from '../samples.ts';
import { paragraphs, table } from './output.ts';
import { cellsText, predictionText } from './samples.ts';

type Comparison = ComparisonQuery['comparison'];

/** What a comparison comes to, in words. Nothing, for one version. */
export function findingsText(comparison: Comparison, cells: Map<string, Cells>): string {
  const { entries, options } = comparison;
  if (entries.length === 1) return '';
  const settings = options.map(({ name, values }) => [
    `  ${name}`,
    ...values.map((value) => (value === null ? '–' : String(value as string | string[]))),
  ]);
  return paragraphs([
    settings.length > 0 &&
      table([
        ['Options that differ', ...entries.map(({ version }) => version.reference)],
        ...settings,
      ]),
    ...entries.map((_, i) => entryText(comparison, i, cells)),
    "Verdicts allow for the number of metrics, by Holm's correction. They are about these versions, and not other seeds.",
  ]);
}

function entryText(comparison: Comparison, entry: number, cells: Map<string, Cells>): string {
  const { version, disagreements } = comparison.entries[entry]!;
  if (!disagreements) return '';
  const baseline = comparison.baseline.version.reference;
  const { rows, better, worse, samples } = disagreements;
  const verdicts = verdictsOn(comparison, entry).map(([verdict, metrics]) => [
    `  ${verdict}`,
    metrics,
  ]);
  const pairs = samples.map((pair) => [
    `    ${pair.version.id}`,
    pair.version.label ?? '',
    predictionText(pair.version),
    predictionText(pair.baseline),
    cellsText(cells.get(pair.version.id)),
  ]);
  return [
    table([
      [`${version.reference} against ${baseline}`],
      ...verdicts,
      ['  disagrees on', `${plural(rows, 'row')}: it errs less on ${better}, and more on ${worse}`],
    ]),
    ...(pairs.length > 0
      ? [table([['    Row', 'Label', version.reference, baseline], ...pairs])]
      : []),
  ].join('\n');
}
