import type { Constant } from '../graph/arrays.ts';
import { layersOf, nameOf, type LayerSpec } from './topology.ts';

/** Weights by the names that Keras gave them, such as `block1/conv/kernel:0`. Each is read when asked for. */
export type Stored = [name: string, read: () => Constant][];

const partOf = (name: string): string => name.replace(/^.*\/|(_\d+)?(:\d+)?$/g, '');

/** Keras 3 calls a depthwise layer's only kernel `kernel`. */
export const withPart = (stored: Stored, part: string): Stored =>
  stored.filter(([name]) => [part, part.replace(/^depthwise_/, '')].includes(partOf(name)));

/** Finds a layer's weight among those of many, or nothing if it is in doubt. */
export function findWeight(stored: Stored, specs: LayerSpec[], part: string): Constant | undefined {
  const path = specs.slice(1).map(nameOf);
  const layers = new Set(layersOf(specs.at(-2)!).map(nameOf));
  const owners = withPart(stored, part).map(([name, read]) => ({
    owner: `/${name.replace(/\/[^/]*$/, '')}`,
    read,
  }));
  const endings = path.map((_, i) => `/${path.slice(i).join('/')}`);
  const tests = [
    ...endings.flatMap((ending) => [
      (owner: string) => owner === ending,
      (owner: string) => owner.endsWith(ending),
    ]),
    // TensorFlow numbers a name that was already taken in the session, unless another layer has that name.
    (owner: string) =>
      owner.replace(/_\d+$/, '').endsWith(endings.at(-1)!) &&
      !layers.has(owner.replace(/^.*\//, '')),
  ];
  for (const test of tests) {
    const found = owners.filter(({ owner }) => test(owner));
    if (found.length > 0) return found.length === 1 ? found[0]!.read() : undefined;
  }
  return undefined;
}
