export { packBundle, unpackBundle, type Bundle } from './bundle.ts';
export { describeMethods } from './catalogue.ts';
export { evaluateBundle } from './evaluation/evaluate.ts';
export { validateBundle } from './evaluation/validate.ts';
export { importBundle } from './adoption/import-bundle.ts';
export { createPredictor } from './predictor.ts';
export { fitAndSweep, fitBundle, type FitRequest, type Workbench } from './training/fit.ts';
export { checkpointsIn } from './training/checkpoints.ts';
