export { unpackBundle } from '../bundle.ts';
export { answerQuestions, createOnlineResponder } from './online.ts';
export { readBundle } from './open.ts';
export { createResponder, type Responder } from './responder.ts';
export { scoreFile } from './score.ts';
