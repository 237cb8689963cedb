import { sourcesOf } from '@credence/compute';

import { combined, filled, taken } from './arrays.ts';
import type { Step } from './graph.ts';

/** The steps that the output needs, with scales, offsets and picks of channels folded into the weights before them. */
export function folded(steps: Map<string, Step>, output: string): Step[] {
  const readers = new Map([[output, 1]]);
  for (const { layer } of [...steps.values()].toReversed())
    if (readers.has(layer.name))
      for (const source of sourcesOf(layer)) readers.set(source, (readers.get(source) ?? 0) + 1);

  const kept = new Map<string, Step>();
  for (const [name, step] of steps) {
    if (!readers.has(name)) continue;
    const [source = ''] = sourcesOf(step.layer);
    const before = readers.get(source) === 1 ? kept.get(source) : undefined;
    const both = before && fold(before, step);
    if (both) kept.delete(source);
    kept.set(name, both ?? step);
  }
  return [...kept.values()];
}

function fold({ layer, weights, label }: Step, next: Step): Step | undefined {
  const { name } = next.layer;
  if (next.layer.kind === 'pick' && layer.kind === 'conv' && !layer.groups) {
    const { indices } = next.layer;
    if (indices.length > layer.units) return undefined;
    const parts = Object.entries(weights).map(([part, array]) => [
      part,
      taken(array, array.shape.length - 1, indices),
    ]);
    return {
      layer: { ...layer, name, units: indices.length },
      label,
      weights: Object.fromEntries(parts),
    };
  }
  if (next.layer.kind !== 'affine') return undefined;
  if (layer.kind !== 'affine' && layer.kind !== 'conv' && layer.kind !== 'dense') return undefined;
  const [factor, term] =
    layer.kind === 'affine' ? (['scale', 'offset'] as const) : (['kernel', 'bias'] as const);
  const [scale, offset] = [next.weights.scale!, next.weights.offset!];
  const { shape, values } = weights[factor]!;
  const scales = scale.values.some((each) => each !== 1);
  return {
    layer: { ...layer, name, ...(layer.kind === 'conv' && { bias: true }) },
    label: next.label,
    weights: {
      [factor]: {
        shape,
        values: scales ? values.map((value, i) => value * scale.values[i % layer.units]!) : values,
      },
      [term]: combined(
        [weights[term] ?? filled([layer.units]), scale, offset],
        (a, b, c) => a * b + c,
      ),
    },
  };
}
