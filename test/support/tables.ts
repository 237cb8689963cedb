import { seededRandom } from '@credence/contracts';

/** Seeded draws from the standard normal distribution. */
export const normals = (seed: number): (() => number) => seededRandom(seed).normal;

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

/** A request for a prediction by a model of `patients`. */
export const ONE_PATIENT = { rows: [{ age: 50, pressure: 120, sugar: 6, ward: 'north' }] };
