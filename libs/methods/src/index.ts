export { packBundle, unpackBundle, type Bundle } from './bundle.ts';
export { describeMethods } from './catalogue.ts';
export { evaluateBundle } from './evaluate.ts';
export { fitBundle, type Workbench } from './fit.ts';
