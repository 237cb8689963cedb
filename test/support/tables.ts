import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Seeded draws from the standard normal distribution. */
export function normals(seed: number): () => number {
  const random = xoroshiro128plus(seed);
  random.jump();
  return () =>
    Math.sqrt(-2 * Math.log(1 - uniformFloat64(random))) *
    Math.cos(2 * Math.PI * uniformFloat64(random));
}

/** A synthetic table with two overlapping classes, a text column and missing values. `shift` makes it OOD. */
export function patients(rows: number, { seed = 1, shift = 0 } = {}): string {
  const normal = normals(seed);
  const lines = Array.from({ length: rows }, (_, row) => {
    const ill = Number(row % 3 === 0);
    const age = 45 + 12 * ill + 10 * normal();
    const pressure = 70 + age + 5 * normal() + 30 * shift;
    const sugar = 5 + 2 * ill + normal() - 3 * shift;
    const ward = normal() + ill > 0.5 ? 'north' : 'south';
    return [
      age.toFixed(1),
      row % 20 === 7 ? '' : pressure.toFixed(1),
      sugar.toFixed(2),
      ward,
      ill ? 'ill' : 'well',
    ].join();
  });
  return ['age,pressure,sugar,ward,state', ...lines, ''].join('\n');
}
