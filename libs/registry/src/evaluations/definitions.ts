import { badInput, quote, type Manifest } from '@credence/contracts';
import { METRICS, type MetricDefinition, type MetricName } from '@credence/metrics';

export function definitionOf(name: string): MetricDefinition {
  if (Object.hasOwn(METRICS, name)) return METRICS[name as MetricName];
  throw badInput(
    `There is no metric ${quote(name)}. There are: ${Object.keys(METRICS).join(', ')}.`,
  );
}

/** Methods name their scores differently, so a version is judged by the one that it names for that job. */
export function ownScore(
  name: string,
  {
    errorScore,
    oodScore,
    explanations,
  }: Pick<Manifest, 'errorScore' | 'oodScore' | 'explanations'>,
): string | null {
  const { group } = definitionOf(name);
  if (group === 'explanation') return explanations[0] ?? null;
  return group === 'error' ? errorScore : oodScore;
}

export const dependsOnRates = (name: string): boolean =>
  name === 'ood_caught' || definitionOf(name).group === 'operating-point';
