import { DEFAULT_OPERATING_POINT, type Manifest, type Metric } from '@credence/contracts';
import { METRICS, type MetricDefinition } from '@credence/metrics';

export interface ComparisonSection {
  title: string;
  ood: string | null;
  /** Each row has a cell for each version. */
  rows: (MetricDefinition & { name: string; cells: Metric[] })[];
}

interface Scored extends Pick<Manifest, 'errorScore' | 'oodScore'> {
  metrics: Metric[];
}

/** Methods name their scores differently, so a row holds each version's error score or its OOD score. */
export function alignMetrics(entries: Scored[]): ComparisonSection[] {
  const section = (
    title: string,
    group: MetricDefinition['group'],
    ood: string | null = null,
  ): ComparisonSection => ({
    title,
    ood,
    rows: Object.entries(METRICS)
      .filter(([, definition]) => definition.group === group)
      .map(([name, definition]) => ({
        name,
        ...definition,
        cells: entries.map(({ metrics, errorScore, oodScore }) =>
          cell(metrics, name, group === 'error' ? errorScore : oodScore, ood),
        ),
      })),
  });
  const oodSets = new Set(
    entries.flatMap(({ metrics }) => metrics.flatMap(({ ood }) => ood ?? [])),
  );
  const { alpha, falseAlarmRate } = DEFAULT_OPERATING_POINT;
  return [
    section('Predictions', 'prediction'),
    section('Knowing its mistakes', 'error'),
    ...[...oodSets].toSorted().map((ood) => section(`Detecting ${ood}`, 'ood', ood)),
    section(
      `At ${100 * (1 - alpha)}% coverage and ${100 * falseAlarmRate}% false alarms`,
      'operating-point',
    ),
  ];
}

function cell(metrics: Metric[], name: string, score: string, ood: string | null): Metric {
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
      reason: `Not evaluated on ${ood}.`,
    }
  );
}
