import { indexOfName } from '@credence/contracts';

/**
 * Finds a cell among a model's categories or classes, or gives -1. A file in which they all look
 * like numbers is typed as numbers, so 7 must find "07" too.
 */
export function categoryFinder(categories: string[]): (cell: string | number) => number {
  const found = new Map<string | number, number>();
  return (cell) => {
    let index = found.get(cell);
    if (index === undefined) {
      index = indexOfName(categories, String(cell));
      if (index === -1)
        index = categories.findIndex((category) => Number(category) === Number(cell));
      found.set(cell, index);
    }
    return index;
  };
}
