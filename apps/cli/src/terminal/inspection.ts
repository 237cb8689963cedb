import {
  formatEstimate,
  formatValue,
  type EffectFactsFragment,
  type InspectionQuery,
} from '@credence/client';
import { formatPercent, plural } from '@credence/contracts';

import type { Cells } from '../samples.ts';
import { paragraphs, table } from './output.ts';
import { cellsText, predictionText } from './samples.ts';

type Analysis = InspectionQuery['comparison']['baseline']['analysis'];

interface Asked {
  by?: string;
  targetError?: number;
  confidence: number;
}

const headed = (heads: string[], rows: string[][]): string =>
  rows.length > 0 ? table([heads, ...rows.map(([first, ...rest]) => [`  ${first}`, ...rest])]) : '';

export function inspectionText(
  analysis: Analysis,
  cells: Map<string, Cells>,
  asked: Asked,
): string {
  const { classes, groups = [], confidentMistakes, abstention } = analysis;
  return paragraphs([
    headed(
      ['Class', 'Rows', 'Recall', 'Precision', 'Mistaken for'],
      classes.map(({ name, rows, recall, precision, mistakenFor }) => [
        name,
        String(rows),
        formatEstimate(recall),
        formatEstimate(precision),
        mistakenFor ?? '',
      ]),
    ),
    headed(
      [asked.by ?? 'Group', 'Rows', ...(groups[0]?.metrics.map(({ name }) => name) ?? [])],
      groups.map(({ name, rows, metrics }) => [
        name ?? '(none)',
        String(rows),
        ...metrics.map(formatEstimate),
      ]),
    ),
    headed(
      ['Confident mistakes', 'Label', 'Predicted', 'Verdict'],
      confidentMistakes.map((each) => [
        each.id,
        each.label ?? '',
        predictionText(each),
        each.verdict ?? '',
        cellsText(cells.get(each.id)),
      ]),
    ),
    abstention && abstentionText(abstention, asked),
  ]);
}

function abstentionText(
  abstention: NonNullable<Analysis['abstention']>,
  { targetError, confidence }: Asked,
): string {
  const { score, threshold, reason, calibrationRows, overall, groups, oodSets } = abstention;
  if (!overall) return reason!;
  const row =
    (title: string) =>
    ({ name, rows, accepted, error }: EffectFactsFragment): string[] => [
      `${title}${name ?? ''}`,
      String(rows),
      formatEstimate(accepted),
      error ? formatEstimate(error) : '',
    ];
  return [
    `Abstain where ${score} is above ${formatValue(threshold)}. With ${formatPercent(confidence)} confidence, at most ${formatPercent(targetError!)} of the other rows are wrong,`,
    `if they are drawn as the ${plural(calibrationRows, 'calibration row')} were.\n`,
    headed(
      ['On', 'Rows', 'Accepted', 'Of those, wrong'],
      [row('these rows')(overall), ...groups.map(row('group ')), ...oodSets.map(row('OOD '))],
    ),
  ].join('\n');
}
