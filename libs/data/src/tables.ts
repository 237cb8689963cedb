// What reads and writes stored tables, without the image libraries.
export { categoryFinder, spelledAlike } from './categories.ts';
export { openDatabase, type Database } from './database.ts';
export { exportTable, type ExportFormat } from './export.ts';
export { probabilityColumns, writePredictions } from './predictions.ts';
export type { PredictedSet } from './predicted.ts';
export { readCells, readPlacements, readRows, type Rows } from './rows.ts';
export { cellsAt, isMissing, textAt, type ColumnValues } from './cells.ts';
