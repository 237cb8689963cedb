import type { Outcome } from './outcome.ts';

/** The largest relative gaps that rounding explains. */
export const TOLERANCES = { losses: 1e-3, gradients: 0.05, changes: 0.2 };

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
export function compare(expected: Outcome, found: Outcome): Record<keyof Outcome, Gap> {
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
