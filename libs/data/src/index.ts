export { resizeBicubic } from './bicubic.ts';
export { openDatabase, type Database } from './database.ts';
export { fitImages } from './images.ts';
export { readImagePairs, toEnlarge, type ImagePair } from './image-pairs.ts';
export { createNpz, type NpzWriter } from './npz.ts';
export { countFittedImages, countFittedRows } from './overlap.ts';
export { probabilityColumns, writePredictions } from './predictions.ts';
export type { PredictedSet } from './predicted.ts';
export { heatMapUrl, mapUrl, pictureUrl } from './pictures.ts';
export {
  encoderOf,
  inputShapeOf,
  meanAndScale,
  partsOf,
  preprocessing,
  type Preprocessing,
} from './preprocessing.ts';
export { decodeSafetensors, encodeSafetensors, vector, type Arrays } from './safetensors.ts';
export {
  firstRows,
  fitReading,
  readMeasuredSamples,
  readLabelledSamples,
  readSamples,
  readTargets,
  type Reading,
  type Samples,
} from './samples.ts';
export { textAt } from './cells.ts';
export { perturbColumns } from './shifts/perturbation.ts';
export { shiftedCopies } from './shifts/shifts.ts';
