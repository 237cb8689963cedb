// Keras's description of a model, which TensorFlow.js shares.
import { refuse, theOnly } from '../refusals.ts';

export interface LayerSpec {
  class_name: string;
  name?: string;
  /** In Keras 3, where the class was defined. */
  module?: string | null;
  config: Record<string, unknown>;
  inbound_nodes?: unknown[];
  build_config?: { input_shape?: (number | null)[] };
}

/** A layer's name, and which of its uses. */
export type Reference = [name: string, use: number];

export const isModel = ({ class_name }: LayerSpec): boolean =>
  ['Sequential', 'Functional', 'Model'].includes(class_name);

export const nameOf = ({ name, config }: LayerSpec): string => name ?? (config.name as string);

/** The oldest sequential models are a bare list. */
export const layersOf = ({ config }: LayerSpec): LayerSpec[] =>
  (Array.isArray(config) ? config : config.layers) as LayerSpec[];

const isReference = (item: unknown): item is [string, number, number, object?] =>
  Array.isArray(item) && typeof item[0] === 'string' && typeof item[1] === 'number';

/** The references and numbers in any nest of arguments, in order. */
function operandsIn(item: unknown): (Reference | number)[] {
  if (typeof item === 'number') return [item];
  if (isReference(item))
    return item[0] === '_CONSTANT_VALUE' ? operandsIn(item[2]) : [[item[0], item[1]]];
  if (typeof item !== 'object' || item === null)
    return refuse(`its argument ${JSON.stringify(item)} is not supported`);
  const { class_name, config } = item as Partial<LayerSpec>;
  if (class_name === '__keras_tensor__') return operandsIn(config!.keras_history);
  if (Array.isArray(item) && item.length > 1 && item.every((each) => typeof each === 'number'))
    refuse('a list of numbers as an argument is not supported');
  return Object.values(item).flatMap(operandsIn);
}

export const endOf = (model: LayerSpec, what: 'input' | 'output'): Reference =>
  theOnly(operandsIn(model.config[`${what}_layers`]) as Reference[], what, ([name]) => name);

interface Use {
  operands: (Reference | number)[];
  /** Its other arguments, by name. */
  options: Record<string, unknown>;
}

export function useOf(node: unknown): Use {
  const { args = node, kwargs } = node as { args?: unknown; kwargs?: object };
  // Keras 2 hangs the named arguments on each input, and those of `x + y` include y.
  const named = kwargs ?? [args, (args as unknown[])[0]].find(isReference)?.[3];
  const { y, ...options }: Record<string, unknown> = { ...named };
  return { operands: operandsIn(y === undefined ? args : [args, y]), options };
}

/** With the batch axis. */
export function inputShapeOf(model: LayerSpec): (number | null)[] | undefined {
  const layers = layersOf(model);
  const first =
    model.class_name === 'Sequential'
      ? layers[0]!
      : layers.find((layer) => nameOf(layer) === endOf(model, 'input')[0])!;
  const shape = (first.config.batch_input_shape ??
    first.config.batch_shape ??
    model.config.build_input_shape ??
    model.build_config?.input_shape) as (number | null)[] | undefined;
  return shape ?? (isModel(first) ? inputShapeOf(first) : undefined);
}

/** Keras writes tuples and arrays as objects. */
export const parseTopology = (text: string): unknown =>
  JSON.parse(text, (_, value) => {
    if (value?.class_name === '__tuple__') return value.items ?? value.config.value ?? value.config;
    if (value?.class_name === '__numpy__' || value?.class_name === '__tensor__')
      return value.config.value;
    return value?.type === 'ndarray' ? value.value : value;
  });
