// What an operator does to the stores themselves, with no API between.
export { restoreBackup } from './backup/restore.ts';
export { saveBackup } from './backup/save.ts';
export { updateStores } from './registry.ts';
