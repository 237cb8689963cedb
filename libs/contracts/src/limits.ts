import { badInput, type CredenceError } from './errors.ts';

export const LIMITS = {
  uploadBytes: 5 * 2 ** 30,
  /** Of an archive's contents, and of a dataset's decoded pixels. */
  unpackedBytes: 16 * 2 ** 30,
  /** How many times its own size an archive may expand to, once it is past `harmlessBytes`. */
  expansion: 200,
  harmlessBytes: 256 * 2 ** 20,
  /** Of a file that must be read whole: a workbook's contents, an array, one image, a model. */
  wholeFileBytes: 2 ** 30,
  files: 1_000_000,
  rows: 100_000_000,
  columns: 4096,
  classes: 1000,
  categories: 100_000,
  pixels: 100_000_000,
  /** Of the images in one split, as a model reads them. They are held in memory. */
  inputValues: 500_000_000,
  weights: 300_000_000,
  /** Of a base, for the methods that measure distances among its training rows. */
  baseFeatures: 2048,
  shapColumns: 256,
  seeds: 20,
  trials: 200,
  oodSets: 20,
  comparedVersions: 20,
  pageSize: 1000,
  /** For which an evaluation gives results apart. */
  groups: 1000,
  scores: 50,
  gates: 50,
  tags: 50,
  /** Of a description, a comment or a reason. */
  characters: 10_000,
  /** Of one online prediction. */
  requestRows: 1000,
  requestImages: 32,
  /** Of each image that is enlarged online, and of one in a file. */
  requestPixels: 256 * 256,
  enlargedPixels: 2000 * 2000,
  requestBytes: 16 * 2 ** 20,
  /** Of a series over time. */
  periods: 2000,
  /** As many as a page or a terminal shows at once. */
  usualPeriods: 60,
  queryTokens: 5000,
  /** With its fragments written out, as it is compiled. */
  queryFields: 5000,
  queryDepth: 15,
  /** About how many values a query may ask for. */
  queryCost: 1_000_000,
} as const;

export const pastLimit = (what: string, limit: number, unit: string): CredenceError =>
  badInput(`${what} is past the limit of ${limit.toLocaleString('en-US')} ${unit}.`);

/** @param shape The number of images, then the shape of each. */
export function checkInputSize(reference: string, shape: number[]): void {
  if (shape.reduce((product, size) => product * size, 1) <= LIMITS.inputValues) return;
  const { message } = pastLimit(
    `${reference}, read as ${shape.join(' x ')},`,
    LIMITS.inputValues,
    'values',
  );
  throw badInput(`${message} Use fewer rows, or train on images at a smaller size.`);
}

export function checkUploadSize(bytes: number): void {
  if (bytes === 0) throw badInput('The file is empty.');
  if (bytes > LIMITS.uploadBytes) throw pastLimit('The upload', LIMITS.uploadBytes, 'bytes');
}

export function checkModelSize(bytes: number): void {
  if (bytes > LIMITS.wholeFileBytes) throw pastLimit('The model', LIMITS.wholeFileBytes, 'bytes');
}

/** What operating systems and tools leave in folders: never samples, and never classes. */
export const isClutter = (name: string): boolean =>
  /^(\..*|__MACOSX|__pycache__|@eaDir|thumbs\.db|desktop\.ini|~\$.*)$/i.test(name);
