// The entry point of a thread that turns results into text, while the job's own thread runs the model.
import { answerAt, type Scored } from './answers.ts';

export { csv } from './csv.ts';

/** Part of an array with a line for each row, so that it can be read a line at a time too. */
export function json({ first, ids, version, answers }: Scored): Uint8Array {
  const lines = Array.from({ length: answers.rows }, (_, row) => {
    const error = answers.faults.get(row);
    const said = error ? { prediction: null, verdict: null, error } : answerAt(answers, row);
    return JSON.stringify({ row: first + row, id: ids?.[row], ...said, version });
  });
  return new TextEncoder().encode(`${first === 1 ? '[' : ','}\n${lines.join(',\n')}`);
}
