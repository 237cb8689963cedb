import { formatPercent, isShift, type OperatingPoint, type Task } from '@credence/contracts';
import { METRICS, type MetricDefinition } from '@credence/metrics';

import { definitionOf } from '../evaluations/definitions.ts';
import { cellOf, type Cell, type MeasuredEvidence } from '../evaluations/evidence.ts';

/** It has a cell for each version. */
export type AlignedRow = MetricDefinition & { name: string; cells: Cell[] };

export interface Section<Row = AlignedRow> {
  title: string;
  ood: string | null;
  rows: Row[];
}

/** @param point Absent if the versions were measured at different ones. */
export function alignMetrics(
  entries: MeasuredEvidence[],
  task: Task,
  point: OperatingPoint | undefined,
): Section[] {
  const row = (name: string, ood: string | null): AlignedRow => ({
    name,
    ...definitionOf(name),
    cells: entries.map((entry) => cellOf(entry, name, ood)),
  });
  const section = (
    title: string,
    group: MetricDefinition['group'],
    ood: string | null = null,
  ): Section => ({
    title,
    ood,
    rows: Object.entries(METRICS).flatMap(([name, definition]) =>
      definition.group === group && definition.tasks.includes(task) ? row(name, ood) : [],
    ),
  });
  const all = entries.flatMap(({ metrics }) => metrics);
  const oodSets = [...new Set(all.flatMap(({ ood }) => ood ?? []))];

  const shifts = oodSets
    .filter(isShift)
    .map((shift) => ({ ...row('ood_auroc', shift), name: shift, title: shift, description: '' }));
  const explanations = section('', 'explanation').rows.flatMap((each) => {
    const chance = all.find(({ name, score }) => name === each.name && score === 'chance')?.value;
    return typeof chance === 'number'
      ? { ...each, description: `${each.description} Chance is ${chance.toFixed(3)}.` }
      : [];
  });
  return [
    section('Predictions', 'prediction'),
    section('Knowing its mistakes', 'error'),
    ...oodSets
      .filter((ood) => !isShift(ood))
      .toSorted()
      .map((ood) => section(`Detecting ${ood}`, 'ood', ood)),
    { title: 'Detecting built-in shifts (AUROC)', ood: null, rows: shifts },
    { title: 'Finding a perturbed column', ood: null, rows: explanations },
    section(
      point
        ? `At ${METRICS.coverage.tasks.includes(task) ? `${formatPercent(1 - point.alpha)} coverage and ` : ''}${formatPercent(point.falseAlarmRate)} false alarms`
        : "At each version's own rates",
      'operating-point',
    ),
  ].filter(({ rows }) => rows.length > 0);
}
