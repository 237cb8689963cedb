import {
  add,
  batchNorm,
  divide,
  each,
  isValue,
  maximum,
  minimum,
  multiply,
  standardise,
  subtract,
} from '../graph/arithmetic.ts';
import { combined, scalar, sizeOf, withRest, type Constant } from '../graph/arrays.ts';
import type { Value } from '../graph/graph.ts';
import { reshape } from '../graph/layout.ts';
import { concat } from '../graph/pieces.ts';
import { dense } from '../graph/products.ts';
import { permute, shapeOf } from '../graph/views.ts';
import { refuse } from '../refusals.ts';
import { ACTIVATION_LAYERS } from './activations.ts';
import { rowAxes, type Call, type Converters } from './call.ts';
import { completed, IMAGE_LAYERS } from './images.ts';

/** A number, or lists of them, from a layer's settings. */
function constantOf(given: unknown): Constant {
  const shape: number[] = [];
  for (let part = given; Array.isArray(part); part = part[0]) shape.push(part.length);
  return { shape, values: Float32Array.from([given].flat(Infinity) as number[]) };
}

/** Shapes weights for the axes that the layer works on. */
function along(call: Call, { values }: Constant): Constant {
  if (values.length === 1) return scalar(values[0]!);
  const axes = rowAxes(call);
  const shape = shapeOf(call.x).map((side, axis) => (axes.includes(axis) ? side : 1));
  return sizeOf(shape) === values.length
    ? { shape, values }
    : refuse('its weights do not fit its input');
}

function gainsOf(call: Call): Record<'scale' | 'offset', Constant> {
  const { config, weight } = call;
  const scale = config.get<boolean>('scale', true) ? along(call, weight('gamma')) : scalar(1);
  return {
    scale,
    offset: config.get<boolean>('center', true) ? along(call, weight('beta')) : scalar(0),
  };
}

function dropout({ x, config }: Call): Value {
  config.ignore(/^noise_shape$/);
  return each(x, { kind: 'dropout', rate: config.get('rate') });
}

/** They change a sample only in training. */
const IDLE =
  `ActivityRegularization AlphaDropout GaussianDropout GaussianNoise Identity RandomBrightness RandomContrast
  RandomFlip RandomHeight RandomRotation RandomTranslation RandomWidth RandomZoom`.split(/\s+/);

function idle({ x, config }: Call): Value {
  config.ignore(/./);
  return x;
}

const ARITHMETIC: Converters = {
  Add: ({ inputs }) => add(...inputs),
  Multiply: ({ inputs }) => multiply(...inputs),
  Subtract: ({ inputs: [a, b] }) => subtract(a!, b!),
  TrueDivide: ({ inputs: [a, b] }) => divide(a!, b!),
};

export const LAYERS = new Map(
  Object.entries<Converters[string]>({
    ...ACTIVATION_LAYERS,
    ...IMAGE_LAYERS,
    ...ARITHMETIC,
    ...Object.fromEntries(IDLE.map((name) => [name, idle])),
    // Keras 2 records `x + 3` as a call of a function, by name.
    'tf.__operators__.add': ARITHMETIC.Add!,
    'tf.math.add': ARITHMETIC.Add!,
    'tf.math.multiply': ARITHMETIC.Multiply!,
    'tf.math.subtract': ARITHMETIC.Subtract!,
    'tf.math.truediv': ARITHMETIC.TrueDivide!,
    Average: ({ inputs }) => divide(add(...inputs), inputs.length),
    Maximum: ({ inputs }) => maximum(...inputs),
    Minimum: ({ inputs }) => minimum(...inputs),
    Concatenate: (call) => concat(call.inputs.filter(isValue), rowAxes(call)[0]!),
    // UpscalerJS's own.
    MultiplyBeta: ({ x, config }) => multiply(x, config.get('beta', 0.2)),

    Dense: (call) => completed(dense(call.x, call.weight('kernel')), call),
    Dropout: dropout,
    SpatialDropout1D: dropout,
    SpatialDropout2D: dropout,
    Flatten: ({ x }) => reshape(x, [sizeOf(shapeOf(x))]),
    Reshape({ x, config }) {
      const shape = config.get<(number | null)[]>('target_shape').map((side) => side ?? -1);
      return reshape(x, withRest(shape, shapeOf(x)));
    },
    Permute: ({ x, config }) =>
      permute(
        x,
        config.get<number[]>('dims').map((axis) => axis - 1),
      ),

    Rescaling: ({ x, config }) =>
      add(multiply(x, constantOf(config.get('scale'))), constantOf(config.get('offset', 0))),
    Normalization(call) {
      const { x, config } = call;
      const [mean, variance] = ['mean', 'variance'].map((name) => {
        const given = config.find(name);
        return along(call, given === undefined ? call.weight(name) : constantOf(given));
      }) as [Constant, Constant];
      config.ignore(/^axis$/);
      const deviation = combined([variance], (a) => Math.max(Math.sqrt(a), 1e-7));
      return config.get<boolean>('invert', false)
        ? add(multiply(x, deviation), mean)
        : divide(subtract(x, mean), deviation);
    },
    BatchNormalization(call) {
      call.config.ignore(/^(axis|momentum|synchronized|renorm.*)$/);
      const gains = gainsOf(call);
      const [mean, variance] = ['moving_mean', 'moving_variance'].map((name) =>
        along(call, call.weight(name)),
      ) as [Constant, Constant];
      return batchNorm(call.x, { ...gains, mean, variance }, call.config.get('epsilon', 1e-3));
    },
    LayerNormalization(call) {
      call.config.oneOf('rms_scaling', false);
      const { scale, offset } = gainsOf(call);
      return add(
        multiply(standardise(call.x, rowAxes(call), call.config.get('epsilon', 1e-3)), scale),
        offset,
      );
    },
  }),
);
