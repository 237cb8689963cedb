// Importing this does what most jobs would start with, while a spare process waits for one.
import '@credence/data/ingest';
import '@credence/methods/serving';
import { preload } from '@credence/compute/native/preload';
import { CPU_TENSORFLOW } from '@credence/contracts/children';
import { openDatabase } from '@credence/data';

import './learning.ts';
import './scoring.ts';

export const library = preload(CPU_TENSORFLOW);
// A process's first database takes twice as long to open.
(await openDatabase())[Symbol.dispose]();
