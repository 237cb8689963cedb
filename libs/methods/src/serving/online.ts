import { badInput, refusalOf, type Answered, type Questions } from '@credence/contracts';
import { answerAt, joinInputs, readQuestion, type Inputs } from '@credence/data/scoring';
import { NO_TRAFFIC, tallyOf } from '@credence/metrics';

import type { Responder } from './responder.ts';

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
  return { results, standing, tally: answers ? tallyOf(answers, answered) : NO_TRAFFIC };
}
