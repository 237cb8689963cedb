import { badInput, quote, quoteAll } from '@credence/contracts';
import { z } from 'zod';

import type { Cut, Survey } from './post-hoc.ts';

/** The option of a method that works at one of its base's cuts. */
export const layerOption = (auto: string): z.ZodDefault<z.ZodString> =>
  z
    .string()
    .default('auto')
    .describe(`A layer of the base. auto picks ${auto}. all tries several, and keeps the best.`);

/** The cut that the option names, or else `auto`. */
export function cutAt(layer: string, { cuts }: Survey, auto: Cut): Cut {
  const cut = layer === 'auto' ? auto : cuts.find(({ name }) => name === layer);
  if (cut) return cut;
  const names = cuts.map(({ name }) => name);
  throw badInput(`The base cannot be cut at ${quote(layer)}. It can at ${quoteAll(names, 200)}.`);
}

/** An image of a few channels is a result, and no longer features. */
const FEWEST_CHANNELS = 8;

/** The last features of a base. */
export const lateStage = ({ stages }: Survey): Cut =>
  stages.findLast(({ shape }) => shape.length === 1 || shape[2]! >= FEWEST_CHANNELS) ??
  stages.at(-1)!;

/** Up to `count` items, evenly spaced, with the first and the last. */
export const spreadOut = <T>(items: T[], count: number): T[] =>
  items.length <= count
    ? items
    : Array.from(
        { length: count },
        (_, i) => items[Math.round((i * (items.length - 1)) / (count - 1))]!,
      );
