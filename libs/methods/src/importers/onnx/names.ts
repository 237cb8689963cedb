import { entryOf, type Node } from './protocol.ts';

/** The path of the module that made a node, such as `layer4.1.relu`, where the exporter kept it. */
function moduleOf({ name, inputs, metadata }: Node): string {
  const scopes = entryOf(metadata, 'pkg.torch.onnx.name_scopes');
  if (scopes) return [...scopes.matchAll(/'([^']*)'/g)].at(-2)?.[1] ?? '';
  // In `/layer4/layer4.1/relu/Relu`, a numbered module repeats the name of its list.
  const parts = name.split('/').slice(0, -1).filter(Boolean);
  if (parts.length === 0) return /^(.+)\.weight$/.exec(inputs[1] ?? '')?.[1] ?? '';
  return parts.filter((part, i) => !parts[i + 1]?.startsWith(`${part}.`)).join('.');
}

/** A different name for each node. The last node of a module takes the module's. */
export function labelsOf(nodes: Node[]): Map<Node, string> {
  const modules = nodes.map(moduleOf);
  const counts = new Map<string, number>();
  return new Map(
    nodes.map((node, i) => {
      const [module, op] = [modules[i]!, node.op.toLowerCase()];
      const goesOn = `${modules[i + 1]}.`.startsWith(`${module}.`);
      const own = node.name.replace(/^(\/|node_)/, '') || op;
      const label = module ? (goesOn ? `${module}.${op}` : module) : own;
      const count = counts.get(label) ?? 0;
      counts.set(label, count + 1);
      return [node, count > 0 ? `${label}_${count}` : label];
    }),
  );
}
