import {
  badInput,
  inputColumns,
  plural,
  profileReadBy,
  quoteAll,
  type ImportOptions,
  type StoredTable,
} from '@credence/contracts';
import {
  fitReading,
  inputShapeOf,
  type Database,
  type Preprocessing,
  type Reading,
} from '@credence/data';

import { sizeOf } from '../importers/graph/arrays.ts';
import type { ReadModel } from '../importers/read-model.ts';
import { precede, shapeText, type Chain } from './chain.ts';
import { fitImage } from './images.ts';
import { normalisation, PLANES, reshape } from './links.ts';

/** Reads a dataset's rows as a classifier or a regressor expects them. */
export async function fitInput(
  db: Database,
  read: ReadModel,
  dataset: StoredTable,
  options: ImportOptions,
): Promise<{ reading: Reading; chain: Chain }> {
  const reading = dataset.profile.images
    ? await fitReading(db, dataset, { image: fitImage(read.inputShape, dataset, options) })
    : await fitColumns(db, read.inputShape, dataset, options);
  const shape = inputShapeOf(reading.preprocessing);
  const wanted = read.inputShape.map((size, axis) => size ?? shape[axis]!);
  const links = [
    ...normalisation(options, shape.at(-1)!, shape.length > 1 ? 'channel' : 'column').apply,
    // PyTorch flattens an image one colour after another, and TensorFlow one pixel after another.
    ...(read.format === 'onnx' && wanted.length === 1 && shape[2] === 3 ? [PLANES] : []),
    ...reshape('input/reshaped', shape, wanted),
  ];
  return { reading, chain: precede(links, read) };
}

async function fitColumns(
  db: Database,
  shape: ReadModel['inputShape'],
  dataset: StoredTable,
  options: ImportOptions,
): Promise<Reading> {
  const { reference } = dataset;
  if (shape.includes(null) || shape.filter((size) => size !== 1).length > 1)
    throw badInput(
      `${reference} holds a table, but the model reads images or sequences of ${shapeText(shape)}.`,
    );
  const inputs = inputColumns(options, dataset);
  const names = inputs.flatMap(
    ({ column: { name }, values }) => values?.map((value) => `${name}_${value}`) ?? name,
  );
  const count = sizeOf(shape as number[]);
  if (names.length !== count) {
    throw badInput(
      `The model reads ${plural(count, 'input')}, but ${options.columns.length > 0 ? 'option columns names' : `the features of ${reference} are`} ${names.length}: ${quoteAll(names)}. List the model's inputs, in order, with --set columns=...`,
    );
  }

  const reading = await fitReading(
    db,
    { ...dataset, profile: profileReadBy(options, dataset) },
    { scaling: 'none' },
  );
  const features: Preprocessing['features'] = inputs.map(({ column: { name }, values }) => ({
    ...(values
      ? { type: 'text', name, categories: values }
      : reading.preprocessing.features.find((each) => each.name === name)!),
    flagsMissing: false,
  }));
  return { ...reading, preprocessing: { ...reading.preprocessing, features } };
}
