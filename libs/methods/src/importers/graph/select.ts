import { renamed, sourcesOf } from '@credence/compute';

import { aligned, isValue, storedLike } from './arithmetic.ts';
import { broadcastShape, expanded, filled, type Constant } from './arrays.ts';
import type { Value } from './graph.ts';

/** The first branch where the condition is 1, and the second elsewhere. */
export const select = (condition: Value, branches: (Value | Constant)[]): Value =>
  aligned([condition, ...branches.filter(isValue)], ([test, ...laid], order) => {
    const { graph } = condition;
    const chosen = branches.map((branch, side) =>
      isValue(branch)
        ? guarded(laid.shift()!, test!, side)
        : graph.parameter(storedLike(branch, order)),
    );
    const all = [test!, ...chosen];
    return graph.add(
      { kind: 'select', sources: all.map(({ layer }) => layer) },
      broadcastShape(all.map(({ stored }) => stored)),
    );
  });

const ELEMENTWISE = new Set(
  'add affine clip leakyRelu map maximum multiply relu select sigmoid'.split(' '),
);

/**
 * Where a branch is not chosen its gradient is 0 times its slope, and that slope may be infinite, as log's is at 0.
 * So its own elementwise layers are built again on inputs that are selected too, which stops the NaN.
 */
function guarded(branch: Value, condition: Value, side: number): Value {
  const { graph } = branch;
  const shared = new Set([condition.layer]);
  for (const name of shared)
    for (const source of name === 'x' ? [] : sourcesOf(graph.steps.get(name)!.layer))
      shared.add(source);
  const isOwn = (name: string): boolean =>
    !shared.has(name) && ELEMENTWISE.has(graph.steps.get(name)!.layer.kind);
  if (!isOwn(branch.layer)) return branch;

  const shape = broadcastShape([branch.stored, condition.stored]);
  const zero = graph.parameter(filled([1])).layer;
  const copies = new Map<string, string>();
  const copyOf = (name: string): string => copies.getOrInsertComputed(name, build);
  function build(name: string): string {
    const step = graph.steps.get(name);
    if (step?.layer.kind === 'parameter') return name;
    if (!isOwn(name)) {
      const sources = [condition.layer, ...[zero, zero].with(side, name)];
      return graph.add({ kind: 'select', sources }, shape).layer;
    }
    const { weights, label } = step!;
    const [layer] = renamed({ input: 'x', layers: [step!.layer] }, (each) =>
      each === name ? '' : copyOf(each),
    );
    if (layer?.kind !== 'affine') return graph.add(layer!, shape, weights, label).layer;
    // The condition may have widened the last axis.
    const units = Math.max(layer.units, condition.stored.at(-1)!);
    const [scale, offset] = [weights.scale!, weights.offset!].map((each) =>
      expanded(each, [units]),
    );
    return graph.add({ ...layer, units }, shape, { scale: scale!, offset: offset! }, label).layer;
  }
  return graph.valueOf(copyOf(branch.layer), shape);
}
