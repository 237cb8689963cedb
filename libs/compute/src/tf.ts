import { createRequire } from 'node:module';

// Required, because an import first scans megabytes of CommonJS for the names that it exports.
export const tf = createRequire(import.meta.url)(
  '@tensorflow/tfjs',
) as typeof import('@tensorflow/tfjs');
