import { z } from 'zod';

const samples = z.record(z.string(), z.array(z.number()));

/** What a few training steps did on one device. The last two hold a sample of each weight, by its name. */
export const outcome = z.object({
  losses: z.array(z.number()),
  changes: samples,
  /** Adam's first moments after one step, since its steps would hide a gradient of the wrong scale. */
  gradients: samples,
});
export type Outcome = z.infer<typeof outcome>;

/** The largest relative gaps that rounding explains. */
const TOLERANCES = { losses: 1e-3, gradients: 0.05, changes: 0.2 };

/** A gradient below this is rounding, as for a bias that batch norm cancels, and so are Adam's steps on it. */
const NOISE = 1e-7;

export interface Gap {
  /** The distance from the reference, as a share of the reference's length. */
  gap: number;
  where: string;
}

/** Not Euclidean, where the few steps whose sign rounding flipped would count for too much. */
const lengthOf = (values: number[]): number =>
  values.reduce((sum, value) => sum + Math.abs(value), 0);

function gapOf(expected: number[], found: number[]): number {
  const distance = lengthOf(expected.map((value, i) => value - found[i]!));
  if (Number.isNaN(distance)) return Infinity;
  return distance && distance / lengthOf(expected);
}

/** The worst of each kind, tensor by tensor. */
export function gapsBetween(expected: Outcome, found: Outcome): Record<keyof Outcome, Gap> {
  const isNoise = (name: string): boolean =>
    expected.gradients[name]?.every((value) => Math.abs(value) < NOISE) ?? false;
  const worst = (kind: 'changes' | 'gradients'): Gap =>
    Object.entries(expected[kind])
      .filter(([name]) => !isNoise(name))
      .map(([name, values]) => ({ gap: gapOf(values, found[kind][name] ?? []), where: name }))
      .reduce((a, b) => (b.gap > a.gap ? b : a));
  return {
    losses: { gap: gapOf(expected.losses, found.losses), where: 'the losses' },
    gradients: worst('gradients'),
    changes: worst('changes'),
  };
}

export const mismatchesIn = (gaps: Record<keyof Outcome, Gap>): string[] =>
  outcome
    .keyof()
    .options.filter((kind) => gaps[kind].gap > TOLERANCES[kind])
    .map((kind) => `the ${kind} differ by over ${TOLERANCES[kind]}, in ${gaps[kind].where}.`);
