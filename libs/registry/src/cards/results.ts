import { formatValue, plural, type Manifest } from '@credence/contracts';

import { alignMetrics } from '../comparisons/align.ts';
import { storedTableById } from '../datasets/versions.ts';
import { evidenceOf, findMeasured } from '../evaluations/evidence.ts';
import type { NamedModelVersion } from '../models/versions.ts';
import type { Transaction } from '../storage/database.ts';
import { list, section, table } from './markdown.ts';

export async function evaluations(
  tx: Transaction,
  version: NamedModelVersion,
  { task }: Manifest,
): Promise<string> {
  const measured = await findMeasured(tx, { modelVersionId: version.id });
  const blocks: string[] = [];
  for (const same of Map.groupBy(
    measured,
    (each) => `${each.datasetVersionId} ${each.split}`,
  ).values()) {
    const evidence = evidenceOf(version, same);
    const { datasetVersionId: id, split, rows, fittedRows, warnings } = evidence.evaluation;
    const where =
      id === null
        ? 'the reported rows'
        : `${(await storedTableById(tx, id)).reference}, ${split === 'all' ? 'every split' : 'test split'}`;
    const tables = alignMetrics([evidence], task, evidence.operatingPoint).map(
      ({ title, rows: metrics }) =>
        table(
          [title, 'Better', 'Value', '95% interval'],
          metrics.map(({ title: name, better, cells: [cell] }) => [
            name,
            better === 'target' ? 'near its target' : better,
            formatValue(cell!.value),
            cell!.reason ?? `${formatValue(cell!.low)} to ${formatValue(cell!.high)}`,
          ]),
        ),
    );
    const doubts = [
      ...(fittedRows > 0
        ? [`It was fitted on ${fittedRows} of these rows, which flatters it.`]
        : []),
      ...warnings,
    ];
    blocks.push(section(3, `On ${where}, ${plural(rows, 'row')}`, list(doubts), ...tables));
  }
  const limits =
    'These figures hold for inputs that are drawn as these rows were. Intervals cover the sampling of rows, and not of training seeds.';
  return section(2, 'Evaluation', blocks.length > 0 ? limits : 'It has none.', ...blocks);
}
