import { isDeepStrictEqual } from 'node:util';

import {
  differenceOf,
  judgeDifferences,
  noDifference,
  type Difference,
  type Paired,
} from '@credence/metrics';

import { sourceOf } from '../analysis/analysts.ts';
import type { DrawnSet } from '../analysis/draws.ts';
import { definitionOf, dependsOnRates } from '../evaluations/definitions.ts';
import type { Cell, MeasuredEvidence } from '../evaluations/evidence.ts';
import { referenceOf } from '../models/versions.ts';
import type { Registry } from '../registry.ts';
import type { AlignedRow } from './align.ts';

type Side = [evidence: MeasuredEvidence, cell: Cell];

/** A version's metric less its baseline's, from resamples of the rows that they share. */
export async function differenceBetween(
  registry: Registry,
  ...sides: [Side, Side]
): Promise<Difference> {
  const [[version, { name, ood }], [baseline]] = sides;
  const absent = sides.find(([, { value }]) => value === null);
  if (absent)
    return noDifference(`${referenceOf(absent[0].version)} has no value. ${absent[1].reason}`);
  if (definitionOf(name).group === 'explanation')
    return noDifference('Explanations are not stored row by row, so they are not paired.');
  if (dependsOnRates(name) && !isDeepStrictEqual(version.operatingPoint, baseline.operatingPoint))
    return noDifference('They were measured at different rates.');

  const sets = await Promise.all(
    sides.map(async ([{ manifest, evaluations }, { evaluationId }]): Promise<DrawnSet> => {
      const source = sourceOf(
        manifest,
        evaluations.find(({ id }) => id === evaluationId)!,
      );
      return (await registry.analysts.run('draws', source)).get(ood)!;
    }),
  );
  const [a, b] = sets.map(({ drawn }) => drawn.find((each) => each.name === name));
  if (sets[0]!.rows !== sets[1]!.rows)
    return noDifference('The rows or their groups are not the same.');
  return a && b
    ? differenceOf(a, b)
    : noDifference('The stored rows lack it. Evaluate both again.');
}

/** Each row's differences from the baseline. A version's verdicts are corrected together. */
export async function pairRows(
  registry: Registry,
  entries: MeasuredEvidence[],
  baseline: number,
  rows: AlignedRow[],
): Promise<Map<AlignedRow, (Paired | null)[]>> {
  const columns = await Promise.all(
    entries.map(async (entry, i) => {
      if (i === baseline) return [];
      const differences = await Promise.all(
        rows.map(({ cells }) =>
          differenceBetween(registry, [entry, cells[i]!], [entries[baseline]!, cells[baseline]!]),
        ),
      );
      return judgeDifferences(
        differences,
        rows.map(({ better }) => better),
      );
    }),
  );
  return new Map(rows.map((row, r) => [row, columns.map((column) => column[r] ?? null)]));
}
