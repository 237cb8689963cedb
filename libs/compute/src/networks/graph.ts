import { sourcesOf, type Layer, type Network } from './network.ts';

/** Where a network can be cut: the names, from its input on, that every path to `ends` passes through. */
export function cutsOf({ input, layers }: Network, ends: string[]): string[] {
  const computed = layers.filter((layer) => sourcesOf(layer).length > 0);
  const varying = new Set([input]);
  for (const layer of computed)
    if (sourcesOf(layer).some((source) => varying.has(source))) varying.add(layer.name);

  // Going backward, a cut is wherever one value is all that the rest still needs.
  const needed = new Set(ends.filter((name) => varying.has(name)));
  const cuts: string[] = [];
  for (const layer of computed.toReversed()) {
    if (!needed.delete(layer.name)) continue;
    if (needed.size === 0) cuts.push(layer.name);
    for (const source of sourcesOf(layer)) if (varying.has(source)) needed.add(source);
  }
  return [input, ...cuts.toReversed()];
}

/** A network's layers under new names, so that they can stand beside another's. */
export const renamed = ({ layers }: Network, rename: (name: string) => string): Layer[] =>
  layers.map((layer) => ({
    ...layer,
    name: rename(layer.name),
    ...('input' in layer && { input: rename(layer.input) }),
    ...('sources' in layer && { sources: layer.sources.map(rename) }),
  }));
