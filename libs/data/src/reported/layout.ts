import { badInput, indexOfName, LIMITS, pastLimit, quote, quoteAll } from '@credence/contracts';

import { categoryKey } from '../categories.ts';
import type { Plan } from '../ingest/read.ts';
import type { Source } from '../sources/source.ts';

const NAMED = ['id', 'label', 'group', 'ood', 'prediction', 'variance'] as const;
/** An evaluation's own file has these too. They are worked out again. */
const DERIVED = /^(verdict|low|high|split|(aps_)?(covered|set_size))$/;

interface Prefixed {
  /** What follows the prefix. */
  name: string;
  position: number;
}

/** Where each column of a file of predictions is. An absent one is at -1. */
export interface Layout extends Plan, Record<(typeof NAMED)[number], number> {
  classes: Prefixed[];
  scores: Prefixed[];
  /** The columns that must hold a number in every row. */
  numeric: number[];
  unknown: string[];
}

export function layoutOf({ names, images }: Source): Layout {
  if (images) throw badInput('Predictions are a table, such as a CSV or Parquet file.');
  const named = Object.fromEntries(NAMED.map((name) => [name, indexOfName(names, name)])) as Record<
    (typeof NAMED)[number],
    number
  >;
  const prefixed = (prefix: string): Prefixed[] =>
    names.flatMap((name, position) =>
      name.toLowerCase().startsWith(prefix) ? { name: name.slice(prefix.length), position } : [],
    );
  const [classes, scores] = [prefixed('p_'), prefixed('score_')];
  if (
    classes.length === 1 ||
    (classes.length === 0 && Math.min(named.prediction, named.variance) < 0)
  )
    throw badInput(
      `Predictions need a column p_CLASS for each class, or else "prediction" and "variance". The columns are ${quoteAll(names)}.`,
    );
  if (classes.length > LIMITS.classes) throw pastLimit('The file', LIMITS.classes, 'classes');
  if (scores.length > LIMITS.scores) throw pastLimit('The file', LIMITS.scores, 'scores');
  const odd = scores.find(({ name }) => !/^\w{1,64}$/.test(name));
  if (odd)
    throw badInput(
      `Column ${quote(names[odd.position]!)} cannot name a score. After score_, use 1 to 64 ASCII letters, digits or underscores.`,
    );
  refuseTwins(classes, categoryKey, 'class');
  refuseTwins(scores, (name) => name.toLowerCase(), 'score');

  const predicted = classes.length > 0 ? [] : [named.prediction, named.variance];
  const numeric = [...predicted, ...[...classes, ...scores].map(({ position }) => position)];
  const decided = [...names.keys()];
  const unknown = decided
    .filter(
      (i) => !numeric.includes(i) && !Object.values(named).includes(i) && !DERIVED.test(names[i]!),
    )
    .map((i) => names[i]!);
  return { ...named, classes, scores, numeric, decided, unknown };
}

function refuseTwins(columns: Prefixed[], keyOf: (name: string) => string, what: string): void {
  const twins = [...Map.groupBy(columns, ({ name }) => keyOf(name)).values()].find(
    ({ length }) => length > 1,
  );
  if (twins) throw badInput(`Two columns are for the ${what} ${quote(twins[0]!.name)}. Keep one.`);
}
