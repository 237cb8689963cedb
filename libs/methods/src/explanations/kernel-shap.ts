import { seededRandom, type FloatArray } from '@credence/contracts';
import { Matrix, solve } from 'ml-matrix';

// Lundberg and Lee, "A Unified Approach to Interpreting Model Predictions", 2017.

interface Coalition {
  /** 1 for each player that keeps the row's own values. */
  present: number[];
  weight: number;
}

/** Every coalition but the empty and the full one, or a sample of them from the Shapley kernel. */
function coalitionsOf(players: number): Coalition[] {
  const budget = 2 * players + 512;
  const all = Array.from({ length: players }, (_, i) => i);
  // The kernel's total weight for the coalitions of one size.
  const mass = (size: number): number => 1 / (size * (players - size));
  if (2 ** players - 2 <= budget) {
    const subsets = Array.from({ length: 2 ** players - 2 }, (_, n) =>
      all.map((i) => ((n + 1) >> i) & 1),
    );
    return [...Map.groupBy(subsets, (present) => present.reduce((a, b) => a + b))].flatMap(
      ([size, group]) => group.map((present) => ({ present, weight: mass(size) / group.length })),
    );
  }
  const random = seededRandom(0);
  let total = 0;
  const cumulative = all.slice(1).map((size) => (total += mass(size)));
  return Array.from({ length: budget / 2 }).flatMap(() => {
    const drawn = total * random.uniform();
    const size = 1 + cumulative.findIndex((upTo) => drawn < upTo);
    const present = random.shuffled(all).map((place) => Number(place < size));
    // A coalition and its complement cancel much of each other's noise.
    return [present, present.map((each) => 1 - each)].map((each) => ({
      present: each,
      weight: 1 / budget,
    }));
  });
}

/**
 * Each player's Shapley value, shared equally among its inputs: [rows, inputs]. They sum to f(x) - f(reference).
 * @param playerOf For each input, the group that it is present or absent with.
 */
export function kernelShap(
  f: (points: FloatArray) => Float32Array,
  { shape, values }: FloatArray,
  reference: Float32Array,
  playerOf: Int32Array,
): Float32Array {
  const inputs = reference.length;
  const sizes: number[] = [];
  for (const player of playerOf) sizes[player] = (sizes[player] ?? 0) + 1;
  const worth = (present: number[]): Float32Array => {
    const masked = values.slice();
    for (const [input, player] of playerOf.entries())
      if (!present[player])
        for (let at = input; at < masked.length; at += inputs) masked[at] = reference[input]!;
    return f({ shape, values: masked });
  };

  // A weighted regression of worth on presence. The full coalition's great weight makes the sum hold.
  const coalitions = [...coalitionsOf(sizes.length), { present: sizes.map(() => 1), weight: 1e6 }];
  const nothing = worth(sizes.map(() => 0));
  const gains = new Matrix(
    coalitions.map(({ present }) => worth(present).map((value, row) => value - nothing[row]!)),
  );
  const design = new Matrix(coalitions.map(({ present }) => present));
  const weighted = design.transpose().mulRowVector(coalitions.map(({ weight }) => weight));
  const shapley = solve(weighted.mmul(design), weighted.mmul(gains));
  return values.map((_, i) => {
    const player = playerOf[i % inputs]!;
    return shapley.get(player, Math.floor(i / inputs)) / sizes[player]!;
  });
}
