import { depthSeries, formatValue, type DepthValuesFragment } from '@credence/client';

import { table } from './output.ts';

/** Each score's quality at each layer of a sweep. Empty if there was none. */
export function depthsText(depths: DepthValuesFragment[]): string {
  if (depths.length === 0) return '';
  const numbers = depths.map(({ chosen }, i) => `${i + 1}${chosen ? '*' : ''}`);
  return [
    table([
      ['By depth. The version keeps *, which did best on the validation rows.'],
      ...depths.map(({ layer, shape }, i) => [`  ${numbers[i]}`, layer, shape.join(' x ')]),
    ]),
    table(
      depthSeries(depths).flatMap(({ title, lines }) => [
        [title, ...numbers],
        ...lines.map(({ score, values }) => [`  ${score}`, ...values.map(formatValue)]),
      ]),
    ),
  ].join('\n\n');
}
