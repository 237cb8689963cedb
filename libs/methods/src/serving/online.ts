import type { Executor } from '@credence/compute';
import {
  badInput,
  refusalOf,
  type Answer,
  type Answered,
  type Questions,
} from '@credence/contracts';
import { answerAt, joinInputs, readQuestion, type Inputs } from '@credence/data/scoring';
import { mapScores, NO_TRAFFIC, tallyOf } from '@credence/metrics';

import type { Bundle } from '../bundle.ts';
import { createResponder, type Responder } from './responder.ts';

/** How far, in proportion, a score from a small batch may be from the one that was calibrated. */
const ROUNDING = 1e-5;

const raised = (values: Float64Array): Float64Array =>
  values.map((value) => value + ROUNDING * Math.abs(value));

/** Rows that repeat a calibration row may sit right on a threshold. A little room keeps rounding from tipping them all over it. */
export function createOnlineResponder(executor: Executor, bundle: Bundle): Responder {
  const { scores, nonconformity, adaptive } = bundle.calibration;
  const calibration = {
    scores: mapScores(scores, raised),
    nonconformity:
      bundle.manifest.task === 'classification' ? raised(nonconformity) : nonconformity,
    adaptive,
  };
  return createResponder(executor, { ...bundle, calibration });
}

const rowsIn = (inputs: Inputs): number =>
  'cells' in inputs ? inputs.cells[0]!.length : inputs.images.length;

/** Answers several requests in one pass. A bad row fails only the request that holds it. */
export async function answerQuestions(
  responder: Responder,
  { questions, point, explain }: Pick<Questions, 'questions' | 'point' | 'explain'>,
): Promise<Answered> {
  const standing = responder.standingAt(point, explain);
  const read = await Promise.allSettled(
    questions.map((each) => readQuestion(responder.bundle.preprocessing, each)),
  );
  const [first, ...others] = read.flatMap((each) =>
    each.status === 'fulfilled' ? [each.value] : [],
  );
  const answers = first && (await responder.answer(joinInputs([first, ...others]), point, explain));

  const answered: number[] = [];
  let next = 0;
  const results = read.map((each) => {
    if (each.status === 'rejected') return refusalOf(each.reason);
    const rows = Array.from({ length: rowsIn(each.value) }, () => next++);
    const bad = rows.findIndex((row) => answers!.faults.has(row));
    if (bad !== -1)
      return refusalOf(badInput(`Row ${bad + 1}: ${answers!.faults.get(rows[bad]!)}`));
    answered.push(...rows);
    return rows.map((row) => answerAt(answers!, row));
  });
  if (answers?.heatMaps)
    for (const [i, answer] of results.filter(Array.isArray).flat().entries())
      (answer as Answer).reconstructions = await answers.rebuild?.(answered[i]!);
  return { results, standing, tally: answers ? tallyOf(answers, answered) : NO_TRAFFIC };
}
