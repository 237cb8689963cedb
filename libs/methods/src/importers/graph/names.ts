import type { Step } from './graph.ts';

/** The last layer of a node takes the node's name, and any before it add their kind. */
export function namesOf(steps: Step[]): Map<string, string> {
  const lasts = new Map(steps.map((step) => [step.label, step]));
  // The option `layer` has its own use for the last two.
  const used = new Set(['x', 'auto', 'all']);
  const counts = new Map<string, number>();
  const names = new Map<string, string>();
  for (const step of new Set([...lasts.values(), ...steps])) {
    const { layer, label } = step;
    const base =
      (lasts.get(label) === step ? label : `${label}.${'by' in layer ? layer.by : layer.kind}`)
        .replaceAll(/[^\w.-]+/g, '_')
        .slice(-100)
        .replace(/^[.-]+/, '')
        // A weight is named LAYER.PART.
        .replace(/\.(kernel|bias|scale|offset|value)$/, '_$1') || layer.kind;
    let name = base;
    while (used.has(name))
      name = `${base}_${counts.set(base, (counts.get(base) ?? 0) + 1).get(base)}`;
    used.add(name);
    names.set(layer.name, name);
  }
  return names;
}
