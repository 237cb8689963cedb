import { isDeepStrictEqual } from 'node:util';

import type { MeasuredEvidence } from '../evaluations/evidence.ts';

export interface OptionRow {
  name: string;
  /** One for each entry, and null where its method has no such option. */
  values: unknown[];
}

/** The method, base, seed and options on which the versions do not all agree. */
export function differingOptions(entries: MeasuredEvidence[]): OptionRow[] {
  const settings = entries.map(
    ({ version, manifest: { method, bases, seed, options } }): Record<string, unknown> => ({
      method,
      base: bases.at(-1)?.reference,
      seed: version.selfReported ? null : seed,
      ...options,
    }),
  );
  return [...new Set(settings.flatMap(Object.keys))]
    .map((name) => ({ name, values: settings.map((each) => each[name] ?? null) }))
    .filter(({ name, values }) => {
      // Of a self-reported version, no more is known than that it is one.
      const known = values.filter((_, i) => name === 'method' || !entries[i]!.version.selfReported);
      return known.some((value) => !isDeepStrictEqual(value, known[0]));
    });
}
