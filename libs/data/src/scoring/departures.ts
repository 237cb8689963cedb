import { categoryFinder } from '../categories.ts';
import { isMissing, type ColumnValues } from '../cells.ts';
import type { Preprocessing } from '../preprocessing.ts';

/** What an unseen category counts as, in standard deviations. */
const UNSEEN = 4;
/** Keeps the square within a float32. */
const FURTHEST = 1e9;

/** For a model that cannot explain itself: each cell's squared distance from its column's training values. */
export function departuresOf({
  features,
}: Preprocessing): (cells: ColumnValues[], row: number) => Float32Array {
  const distances = features.map((feature): ((cell: string | number) => number) => {
    if (feature.type === 'number')
      return (cell) => Math.min(FURTHEST, Math.abs(Number(cell) - feature.mean) / feature.scale);
    const find = categoryFinder(feature.categories);
    return (cell) => (find(cell) === -1 ? UNSEEN : 0);
  });
  return (cells, row) =>
    new Float32Array(distances.length).map((_, i) =>
      isMissing(cells[i]![row]) ? 0 : distances[i]!(cells[i]![row]!) ** 2,
    );
}
