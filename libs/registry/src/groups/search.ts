import {
  badInput,
  LIMITS,
  pastLimit,
  quote,
  seededRandom,
  type MethodEntry,
  type Random,
} from '@credence/contracts';

type Changes = Record<string, unknown>;

/**
 * The options of each trial: every combination, or `trials` random ones.
 * @param space For each option, a list of values, or a range such as `0.001..0.1`.
 */
export function planTrials(
  method: MethodEntry,
  space: Changes,
  trials: number | null | undefined,
  seed: number,
): Changes[] {
  const axes = Object.entries(space);
  if (trials === null || trials === undefined) {
    return axes.reduce<Changes[]>(
      (grid, [name, values]) => {
        if (!isList(values))
          throw badInput(
            `A grid needs a list of values for ${quote(name)}. For a range, say how many random trials to make.`,
          );
        if (grid.length * values.length > LIMITS.trials)
          throw pastLimit('The grid', LIMITS.trials, 'trials');
        return grid.flatMap((changes) => values.map((value) => ({ ...changes, [name]: value })));
      },
      [{}],
    );
  }
  if (trials < 1 || trials > LIMITS.trials)
    throw badInput(`A search makes from 1 to ${LIMITS.trials} trials.`);
  const random = seededRandom(seed);
  const drawn = new Map<string, Changes>();
  // A small space may have fewer different points than were asked for.
  for (let tries = 0; drawn.size < trials && tries < 50 * trials; tries++) {
    const changes = Object.fromEntries(
      axes.map(([name, values]) => [
        name,
        draw(name, values, method.options[name]?.type === 'integer', random),
      ]),
    );
    drawn.set(JSON.stringify(changes), changes);
  }
  return [...drawn.values()];
}

const isList = (values: unknown): values is unknown[] => Array.isArray(values) && values.length > 0;

/** A range of positive numbers is drawn on a logarithmic scale, as rates and widths should be. */
function draw(name: string, values: unknown, whole: boolean, random: Random): unknown {
  if (isList(values)) return values[random.below(values.length)];
  const ends = typeof values === 'string' ? /^([^.].*?)\.\.(.+)$/.exec(values) : null;
  const [low, high] = [Number(ends?.[1]), Number(ends?.[2])];
  if (!(low < high))
    throw badInput(
      `The search of ${quote(name)} needs a list of values, or a range such as 0.001..0.1.`,
    );
  const value =
    low > 0 ? low * (high / low) ** random.uniform() : low + (high - low) * random.uniform();
  return whole ? Math.round(value) : Math.max(low, Math.min(high, Number(value.toPrecision(3))));
}
