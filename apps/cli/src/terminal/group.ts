import { formatValue, type ComparisonTableFragment, type GroupResultQuery } from '@credence/client';
import { plural } from '@credence/contracts';

import { metricTable, rowsText, spreadText } from './comparison.ts';
import { explanationsText } from './explanations.ts';
import { paragraphs, table } from './output.ts';

type Group = GroupResultQuery['group'];

/** @param searched The names of the options that the trials vary. */
export function trialsText({ runs, chooseBy, bestTrial }: Group, searched: string[]): string {
  return table([
    [...searched, `validation ${chooseBy}`],
    ...runs
      .filter(({ kind }) => kind === 'TRIAL')
      .map(({ id, options, validationValue, error }) => [
        ...searched.map((name) => String(options[name])),
        error?.message ??
          `${formatValue(validationValue)}${id === bestTrial?.id ? '  chosen' : ''}`,
      ]),
  ]);
}

/** @param comparison Of any one of the versions, for its rows and their order. */
export function seedsText(
  { metrics }: Group,
  versions: string[],
  comparison: ComparisonTableFragment,
): string {
  const body = metricTable(comparison.sections, [
    {
      heads: [],
      entry: 0,
      textOf({ cells: [cell] }) {
        const summary = metrics.find(
          ({ name, score, ood }) =>
            name === cell!.name && score === cell!.score && ood === cell!.ood,
        );
        const { mean = null, sd = null, seeds = 0 } = summary ?? {};
        return `${spreadText({ mean, sd })}${seeds < versions.length ? ` (${plural(seeds, 'seed')})` : ''}`;
      },
    },
  ]);
  return paragraphs([
    `${versions.join(', ')}. ${rowsText(comparison)} Mean ± sd over the seeds.\n${body}`,
    explanationsText(metrics.map((metric) => ({ ...metric, value: metric.mean }))),
  ]);
}
