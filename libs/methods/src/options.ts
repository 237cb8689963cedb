import { trainingOptions } from '@credence/compute';
import { badInput, LIMITS, type Profile } from '@credence/contracts';
import { z } from 'zod';

/** The widths of a network's hidden layers. */
export const widths = z.array(z.int().min(1).max(4096)).min(1).max(8);

export const BASELINE_EXPLANATIONS = ['integrated_gradients', 'kernel_shap'] as const;

/** 0 leaves the number to the data. */
export const autoEpochs = z.int().min(0).max(10_000).default(0);

/** The options of every method that trains a network. */
const networkOptions = trainingOptions.extend({
  epochs: autoEpochs.describe(
    'The most passes over the training rows. 0 picks 30, as few as 5 for many images, and up to 100 for regression.',
  ),
  learningRate: z
    .number()
    .min(0)
    .default(0)
    .describe(
      "Adam's peak rate. 0 picks 0.01 for tables, 0.005 for images and 0.001 for resnet18.",
    ),
  architecture: z
    .enum(['auto', 'mlp', 'cnn', 'resnet18'])
    .default('auto')
    .describe('mlp, cnn or resnet18. auto picks mlp for tables and cnn for images.'),
  size: z
    .int()
    .min(0)
    .max(224)
    .default(0)
    .describe(
      "Images' longer side. 0 keeps theirs, up to 64 (resnet18: 224) and to what fits in memory.",
    ),
  jitter: z
    .int()
    .min(0)
    .max(8)
    .default(1)
    .describe('Moves each training image by up to this many pixels.'),
  scaling: z
    .enum(['standard', 'min-max'])
    .default('standard')
    .describe(
      'For tables: standard, with one-hot categories, or min-max, with categories as integers.',
    ),
});

/** Those of every classifier. */
export const sharedOptions = networkOptions.extend({
  oversample: z
    .boolean()
    .default(false)
    .describe('Balances the training rows with SMOTE, which distorts the probabilities.'),
  explainers: z
    .array(z.enum(BASELINE_EXPLANATIONS))
    .default([])
    .describe(`Slower explanations to add: ${BASELINE_EXPLANATIONS.join(', ')}.`),
});
export type SharedOptions = z.infer<typeof sharedOptions>;
export type NetworkOptions = z.infer<typeof networkOptions> & Partial<SharedOptions>;

const hidden = widths.default([64, 64]).describe("The widths of an mlp's hidden layers.");

/** Those of a method that is a network with a layer of logits on top. */
export const classifierOptions = sharedOptions.extend({ hidden });
export const regressorOptions = networkOptions.extend({ hidden });
export type BackboneOptions = z.infer<typeof regressorOptions>;

/** How the ReconstructionNet paper prepares its baselines. */
export const PAPER_BASELINE = {
  tables: { scaling: 'min-max', oversample: true },
  images: { architecture: 'resnet18' },
};

/** About how many images a default training run shows the network. */
const IMAGES_SHOWN = 400_000;
/** The same for a table's rows. */
export const ROWS_SHOWN = 1_000_000;

/** The nearest whole number between two bounds. */
export const within = (least: number, most: number, value: number): number =>
  Math.max(least, Math.min(most, Math.round(value)));

/** Makes the choices that the options leave to the data. */
export function settle<Options extends NetworkOptions>(
  options: Options,
  { images, splits, rows, task }: Profile,
): Options {
  const { epochs, learningRate, size } = options;
  const architecture =
    options.architecture === 'auto' ? (images ? 'cnn' : 'mlp') : options.architecture;
  if (!images) {
    if (architecture !== 'mlp')
      throw badInput(`The ${architecture} architecture reads images, and this dataset is a table.`);
    return {
      ...options,
      architecture,
      jitter: 0,
      // A number takes longer to get exact than a class does to get right.
      epochs: epochs || (task === 'regression' ? within(30, 100, ROWS_SHOWN / splits.train) : 30),
      learningRate: learningRate || 0.01,
    };
  }
  const fitting = Math.floor(Math.sqrt(LIMITS.inputValues / (rows * images.channels)));
  const deep = architecture === 'resnet18';
  return {
    ...options,
    architecture,
    size: size || Math.min(deep ? 224 : 64, Math.max(images.height, images.width), fitting),
    epochs: epochs || within(5, 30, IMAGES_SHOWN / splits.train),
    learningRate: learningRate || (deep ? 0.001 : 0.005),
  };
}

/** The dataset's shape, with its longer side brought to `size`. */
export function imageShape({ images }: Profile, size: number): [number, number, number] | null {
  if (!images) return null;
  const { height, width, channels } = images;
  const scaled = (side: number): number =>
    Math.max(1, Math.round((side * size) / Math.max(height, width)));
  return [scaled(height), scaled(width), channels];
}
