// What reads and writes stored tables, without the image libraries.
export { categoryFinder } from './categories.ts';
export { openDatabase, type Database } from './database.ts';
export { asText, exportTable, type ExportFormat } from './export.ts';
export {
  probabilityColumns,
  readPredictions,
  writePredictions,
  type PredictedSet,
} from './predictions.ts';
export { readCells, readRows, type Rows } from './rows.ts';
export { isMissing, textAt, textsOf, type ColumnValues } from './scan.ts';
