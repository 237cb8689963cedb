// Rows on their way to a version, and its answers on their way out.
export { answerAt, type Answers, type Inputs, type Scored } from './answers.ts';
export { blamerOf } from './blame.ts';
export { checkBundle, notABundle } from './bundle.ts';
export { openScorable, type Batch, type Scorable } from './open.ts';
export { joinInputs, readQuestion } from './questions.ts';
export { writeResults } from './results.ts';
