import { quote } from '@credence/contracts';

import { isValue, type Operand } from '../graph/arithmetic.ts';
import type { Constant } from '../graph/arrays.ts';
import { convert, type Converted } from '../graph/finish.ts';
import type { Value } from '../graph/graph.ts';
import { Attributes, refuse, refuseUnsupported, within } from '../refusals.ts';
import { activationOf, isActivation } from './activations.ts';
import { LAYERS } from './layers.ts';
import {
  endOf,
  inputShapeOf,
  isModel,
  layersOf,
  nameOf,
  useOf,
  type LayerSpec,
  type Reference,
} from './topology.ts';

/** @param path The whole model, any models within it, and last the layer. */
export type Weights = (path: LayerSpec[], name: string, position: number) => Constant | undefined;

/** Settings that cannot change a prediction. */
const INCIDENTAL =
  /^(name|trainable|dtype|autocast|seed|function|batch_input_shape|input_shape|input_dim|.*_(initializer|regularizer|constraint))$/;

function classOf({ class_name, module, config }: LayerSpec): string {
  if (class_name === 'TFOpLambda') return `tf.${String(config.function)}`;
  // A class of one's own may share the name of one of Keras's.
  return module === undefined || /^(tf_)?keras\b/.test(module ?? '') || !LAYERS.has(class_name)
    ? class_name
    : `${module ?? 'custom'}.${class_name}`;
}

function unsupportedIn(spec: LayerSpec): string[] {
  if (isModel(spec)) return layersOf(spec).flatMap(unsupportedIn);
  if (spec.class_name !== 'InputLayer' && !LAYERS.has(classOf(spec))) return [classOf(spec)];
  const activation = activationOf(spec.config.activation);
  return isActivation(activation) ? [] : [`activation ${activation}`];
}

const normalisesBatches = (spec: LayerSpec): boolean =>
  isModel(spec) ? layersOf(spec).some(normalisesBatches) : spec.class_name === 'BatchNormalization';

export function convertKeras(model: LayerSpec, version: string, weights: Weights): Converted {
  refuseUnsupported(
    'layers',
    unsupportedIn(model),
    'No code in a model file is run, so Lambda layers and classes of your own cannot be read. Export the model to ONNX, which records what they compute.',
  );

  function applyLayer(path: LayerSpec[], inputs: Operand[], options: object, label: string): Value {
    const spec = path.at(-1)!;
    const x = inputs.find(isValue)!;
    const config = new Attributes(
      Object.entries({ ...(!isModel(spec) && spec.config), ...options }),
    );
    let position = 0;
    const weight = (name: string): Constant =>
      weights(path, name, position++) ?? refuse(`the file lacks its weights ${quote(name)}`);
    x.graph.label = label;
    config.oneOf('data_format', 'channels_last');
    const result = isModel(spec)
      ? applyModel(path, x)
      : LAYERS.get(classOf(spec))!({ x, inputs, config, weight, version });
    config.ignore(INCIDENTAL);
    // Dropout and augmentation may have been forced on, and are off all the same. Batch norm would differ.
    if (normalisesBatches(spec)) config.oneOf('training', false);
    config.ignore(/^training$/);
    config.refuseTheRest();
    return result;
  }

  function applyModel(path: LayerSpec[], x: Value): Value {
    const parent = path.at(-1)!;
    const layers = layersOf(parent).filter(({ class_name }) => class_name !== 'InputLayer');
    const apply = (spec: LayerSpec, inputs: Operand[], options = {}, index = 0): Value =>
      within(`The ${classOf(spec)} layer ${quote(nameOf(spec))}`, () => {
        const label = [...path.slice(1), spec].map(nameOf).join('.').replaceAll('/', '.');
        return applyLayer(
          [...path, spec],
          inputs,
          options,
          index > 0 ? `${label}_${index}` : label,
        );
      });
    if (parent.class_name === 'Sequential')
      return layers.reduce((last, spec) => apply(spec, [last]), x);

    const pending = layers.flatMap((spec) =>
      (spec.inbound_nodes ?? []).map((node, index) => ({
        spec,
        index,
        ...within(`The layer ${quote(nameOf(spec))}`, () => useOf(node)),
      })),
    );
    const output = endOf(parent, 'output');
    const counts = new Map(layers.map((spec) => [nameOf(spec), spec.inbound_nodes?.length ?? 0]));
    // The uses of a model are numbered from 0 or from 1, by the version of Keras, so it may have only one.
    const keyOf = ([name, use]: Reference): string =>
      `${(counts.get(name) ?? 1) > 1 ? use : 0} ${name}`;
    if (layers.some((spec) => isModel(spec) && counts.get(nameOf(spec))! > 1))
      refuse('it uses a model within it more than once');
    const values = new Map([[keyOf(endOf(parent, 'input')), x]]);
    const valueOf = (operand: Reference | number): Operand | undefined =>
      typeof operand === 'number' ? operand : values.get(keyOf(operand));
    while (!values.has(keyOf(output))) {
      const next = pending.findIndex(({ operands }) =>
        operands.every((operand) => valueOf(operand) !== undefined),
      );
      if (next < 0) refuse('its layers do not lead from its input to its output');
      const { spec, index, operands, options } = pending.splice(next, 1)[0]!;
      values.set(
        keyOf([nameOf(spec), index]),
        apply(spec, operands.map(valueOf) as Operand[], options, index),
      );
    }
    return values.get(keyOf(output))!;
  }

  const shape =
    (isModel(model) && inputShapeOf(model)) ||
    refuse('it does not state the shape of its input. Give it an Input layer');
  return convert(shape.slice(1), false, (x) => applyModel([model], x));
}
