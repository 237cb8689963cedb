export { openDatabase, type Database } from './database.ts';
export { countFittedRows } from './overlap.ts';
export { writePredictions, type PredictedSet } from './predictions.ts';
export { preprocessing, type Preprocessing } from './preprocessing.ts';
export { decodeSafetensors, encodeSafetensors, vector, type Arrays } from './safetensors.ts';
export {
  readLabelledSamples,
  readSamples,
  readTrainingSamples,
  type LabelledSamples,
} from './samples.ts';
