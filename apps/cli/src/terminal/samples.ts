import { formatValue, type SampleFactsFragment } from '@credence/client';

import type { Cells } from '../samples.ts';

const MOST_CHARACTERS = 70;

export function cellsText(cells: Cells = {}): string {
  const text = Object.entries(cells)
    .map(([name, value]) => `${name}=${value ?? ''}`)
    .join(', ');
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
}

export function predictionText({ prediction, probability, error }: SampleFactsFragment): string {
  if (prediction === null) return `error ${formatValue(error)}`;
  return probability === null
    ? formatValue(Number(prediction))
    : `${prediction} (${probability.toFixed(2)})`;
}
