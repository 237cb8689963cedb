import {
  isShift,
  type Manifest,
  type Metric,
  type OperatingPoint,
  type Task,
} from '@credence/contracts';
import { METRICS, type MetricDefinition, type MetricName } from '@credence/metrics';

/** It has a cell for each version. */
type Row = MetricDefinition & { name: string; cells: Metric[] };

export interface ComparisonSection {
  title: string;
  ood: string | null;
  rows: Row[];
}

interface Scored extends Pick<Manifest, 'errorScore' | 'oodScore' | 'explanations'> {
  metrics: Metric[];
}

const percent = (share: number): string => `${Number((100 * share).toPrecision(10))}%`;

/**
 * Methods name their scores differently, so a row holds each version's error score, OOD score or first explanation.
 * @param point Absent if the versions were measured at different ones.
 */
export function alignMetrics(
  entries: Scored[],
  task: Task,
  point: OperatingPoint | undefined,
): ComparisonSection[] {
  const row = (
    name: string,
    ood: string | null,
    scoreOf: (entry: Scored) => string | undefined,
  ): Row => ({
    name,
    ...METRICS[name as MetricName],
    cells: entries.map((entry) => cell(entry.metrics, name, scoreOf(entry) ?? null, ood)),
  });
  const section = (
    title: string,
    group: MetricDefinition['group'],
    scoreOf: (entry: Scored) => string | undefined,
    ood: string | null = null,
  ): ComparisonSection => ({
    title,
    ood,
    rows: Object.entries(METRICS).flatMap(([name, definition]) =>
      definition.group === group && definition.tasks.includes(task) ? row(name, ood, scoreOf) : [],
    ),
  });
  const all = entries.flatMap(({ metrics }) => metrics);
  const oodSets = [...new Set(all.flatMap(({ ood }) => ood ?? []))];

  const shifts = oodSets.filter(isShift).map((shift) => ({
    ...row('ood_auroc', shift, byOod),
    name: shift,
    title: shift,
    description: '',
  }));
  const explanations = section(
    'Finding a perturbed column',
    'explanation',
    (entry) => entry.explanations[0],
  ).rows.flatMap((each) => {
    const chance = all.find(({ name, score }) => name === each.name && score === 'chance')?.value;
    return typeof chance === 'number'
      ? { ...each, description: `${each.description} Chance is ${chance.toFixed(3)}.` }
      : [];
  });
  return [
    section('Predictions', 'prediction', byOod),
    section('Knowing its mistakes', 'error', (entry) => entry.errorScore),
    ...oodSets
      .filter((ood) => !isShift(ood))
      .toSorted()
      .map((ood) => section(`Detecting ${ood}`, 'ood', byOod, ood)),
    { title: 'Detecting built-in shifts (AUROC)', ood: null, rows: shifts },
    { title: 'Finding a perturbed column', ood: null, rows: explanations },
    section(
      point
        ? `At ${METRICS.coverage.tasks.includes(task) ? `${percent(1 - point.alpha)} coverage and ` : ''}${percent(point.falseAlarmRate)} false alarms`
        : "At each version's own rates",
      'operating-point',
      byOod,
    ),
  ].filter(({ rows }) => rows.length > 0);
}

const byOod = ({ oodScore }: Scored): string => oodScore;

function cell(metrics: Metric[], name: string, score: string | null, ood: string | null): Metric {
  const found = metrics.find(
    (each) =>
      each.name === name && each.ood === ood && (each.score === null || each.score === score),
  );

  return (
    found ?? {
      name,
      score,
      ood,
      value: null,
      low: null,
      high: null,
      reason: whyAbsent(metrics, score, ood),
    }
  );
}

function whyAbsent(metrics: Metric[], score: string | null, ood: string | null): string {
  if (score === null) return 'This version has no explanation.';
  if (ood === null || isShift(ood)) return 'Not measured. Evaluate the version again.';
  return metrics.some((each) => each.ood === ood)
    ? `Not measured at these rates. Evaluate it on ${ood} again.`
    : `Not evaluated on ${ood}.`;
}
