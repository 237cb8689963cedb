import { badInput, isShift, type Verdict } from '@credence/contracts';
import { subset, textAt, type PredictedSet } from '@credence/data/predicted';
import { lossesOf } from '@credence/metrics';

import type { Source } from './analysts.ts';
import { openSets, outcomesOf } from './sets.ts';

const MOST_POINTS = 100_000;

/** One set's rows as columns, to be drawn. */
export interface PointSet {
  ood: string | null;
  rows: number;
  scores: { name: string; values: number[] }[];
  errors: number[] | null;
  band: Record<'label' | 'prediction' | 'low' | 'high', number[]> | null;
}

/** A larger set is thinned evenly. */
function thinned(set: PredictedSet): PredictedSet {
  const step = set.keys.length / MOST_POINTS;
  return step > 1
    ? subset(
        set,
        Array.from({ length: MOST_POINTS }, (_, i) => Math.floor(i * step)),
      )
    : set;
}

/** A network's numbers have no more digits, and the rest would double the response. */
const short = (values: ArrayLike<number>): number[] =>
  Array.from(values, (value) => Number(value.toPrecision(7)));

const prefixed = ({ columns }: PredictedSet, prefix: string): [string, Float64Array][] =>
  Object.keys(columns).flatMap((name): [string, Float64Array][] =>
    name.startsWith(prefix) ? [[name.slice(prefix.length), columns[name] as Float64Array]] : [],
  );

export async function points(folder: string, source: Source): Promise<PointSet[]> {
  const sets = (await openSets(folder, source)).filter(({ ood }) => ood === null || !isShift(ood));
  return sets.map((whole) => {
    const set = thinned(whole);
    const column = (name: string): number[] => short(set.columns[name] as Float64Array);
    const hasBand =
      set.ood === null && source.task === 'regression' && textAt(set.columns.low!, 0) !== null;
    return {
      ood: set.ood,
      rows: whole.keys.length,
      scores: prefixed(set, 'score_').map(([name, values]) => ({ name, values: short(values) })),
      errors: set.ood === null ? short(lossesOf(outcomesOf(set, source))) : null,
      band: hasBand
        ? {
            label: column('label'),
            prediction: column('prediction'),
            low: column('low'),
            high: column('high'),
          }
        : null,
    };
  });
}

export interface Point {
  id: string;
  label: string | null;
  prediction: string | null;
  probability: number | null;
  interval: { low: number; high: number } | null;
  verdict: Verdict | null;
}

/** What was said of some of one set's points. */
export async function pointsAt(
  folder: string,
  source: Source & { ood: string | null; positions: number[] },
): Promise<Point[]> {
  const whole = (await openSets(folder, source)).find(({ ood }) => ood === source.ood);
  if (!whole) return [];
  const set = thinned(whole);
  const classes = prefixed(set, 'p_').map(([, values]) => values);
  return source.positions.map((row) => {
    if (!(row in set.keys)) throw badInput(`There is no point ${row}. They count from 0.`);
    const text = (name: string): string | null =>
      set.columns[name] ? textAt(set.columns[name], row) : null;
    const probabilities = classes.map((values) => values[row]!);
    const probability = classes.length > 0 ? Math.max(...probabilities) : null;
    return {
      id: set.keys[row]!,
      label: text('label'),
      prediction:
        probability === null
          ? text('prediction')
          : source.classes[probabilities.indexOf(probability)]!,
      probability,
      interval:
        text('low') === null ? null : { low: Number(text('low')), high: Number(text('high')) },
      verdict: text('verdict') as Verdict | null,
    };
  });
}
