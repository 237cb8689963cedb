import { indexOfName } from '@credence/contracts';

/** Spellings that are one category. Short codes keep their case: "Aa" and "AA" may be two. */
export function categoryKey(text: string): string {
  const folded = text.normalize('NFKC').toLowerCase().replace(/\.$/, '').replaceAll(/\s+/g, ' ');
  return folded.length > 3 || folded === 'yes' || folded === 'no' ? folded : text;
}

export interface Category {
  /** The commonest spelling. */
  name: string;
  spellings: string[];
  rows: number;
}

/** Joins the spellings of each category. The commonest category comes first. */
export function joinSpellings(counts: Map<string, number>): Category[] {
  const byRows = [...counts.keys()].toSorted().toSorted((a, b) => counts.get(b)! - counts.get(a)!);
  return [...Map.groupBy(byRows, categoryKey).values()]
    .map((spellings) => ({
      name: spellings[0]!,
      spellings,
      rows: spellings.reduce((sum, each) => sum + counts.get(each)!, 0),
    }))
    .toSorted((a, b) => b.rows - a.rows);
}

export function countValues(values: (string | null)[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** Gives each text the commonest spelling of its category. */
export function spelledAlike(texts: (string | null)[]): (string | null)[] {
  const names = new Map(
    joinSpellings(countValues(texts)).flatMap(({ name, spellings }) =>
      spellings.map((each) => [each, name]),
    ),
  );
  return texts.map((text) => text && names.get(text)!);
}

/** A served model may meet new spellings without end. */
const MOST_REMEMBERED = 1000;

const numberOf = (cell: string | number): number =>
  /^(true|false)$/i.test(String(cell)) ? Number(/^t/i.test(String(cell))) : Number(cell);

/**
 * Finds a cell among a model's categories or classes, or gives -1. Another file may spell them
 * otherwise, or have typed them as numbers, so 7 must find "07", and 1 must find "true".
 */
export function categoryFinder(categories: string[]): (cell: string | number) => number {
  const keys = categories.map(categoryKey);
  const search = (cell: string | number): number =>
    [
      keys.indexOf(categoryKey(String(cell))),
      indexOfName(categories, String(cell)),
      categories.findIndex((category) => numberOf(category) === numberOf(cell)),
    ].find((index) => index !== -1) ?? -1;
  const found = new Map<string | number, number>();
  const remember = (cell: string | number): number => {
    if (found.size > MOST_REMEMBERED) found.clear();
    return found.getOrInsertComputed(cell, search);
  };
  return (cell) => found.get(cell) ?? remember(cell);
}
