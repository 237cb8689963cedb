import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

export interface Random {
  /** In [0, 1). */
  uniform: () => number;
  normal: () => number;
  /** A whole number from 0 up to `limit`. */
  below(limit: number): number;
  sign(): number;
  shuffled<T>(items: readonly T[]): T[];
}

export function seededGenerator(seed: number): RandomGenerator {
  const generator = xoroshiro128plus(seed);
  // The generator's first values are nearly the same for nearby seeds.
  generator.jump();
  return generator;
}

/** Draws that are the same in every process. */
export function seededRandom(seed: number): Random {
  const generator = seededGenerator(seed);
  const uniform = (): number => uniformFloat64(generator);
  return {
    uniform,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    below: (limit) => Math.floor(uniform() * limit),
    sign: () => (uniform() < 0.5 ? -1 : 1),
    shuffled: (items) =>
      items
        .map((item) => ({ item, place: uniform() }))
        .toSorted((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
