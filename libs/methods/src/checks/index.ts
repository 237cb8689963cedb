// A few real training steps on synthetic rows, by which any device is held to the CPU.
export { CASES, chooseCases, type Case } from './cases.ts';
export { outcomeOf } from './outcome.ts';
export { optionsOf, withLoop } from './training.ts';
