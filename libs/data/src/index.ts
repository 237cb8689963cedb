export { openDatabase, type Database } from './database.ts';
export { ingestTable } from './ingest/ingest.ts';
export { countFittedRows } from './overlap.ts';
export { writePredictions, type PredictedSet } from './predictions.ts';
export { fitPreprocessing, preprocessing, type Preprocessing } from './preprocessing.ts';
export { readRows } from './rows.ts';
export { readLabelledSamples, readSamples, type LabelledSamples, type Samples } from './samples.ts';
