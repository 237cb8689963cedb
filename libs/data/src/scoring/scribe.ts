// The entry point of a thread that turns results into text, while the job's own thread runs the model.
import { asText } from '@credence/contracts/format';
import { csvFormatValue } from 'd3-dsv';

import { answerAt, type Scored } from './answers.ts';
import type { Cells, Sheet } from './fields.ts';

const encoder = new TextEncoder();
const quoted = (text: string): string => csvFormatValue(asText(text));

function printerOf(cells: Cells): (row: number) => string {
  if (cells.kind === 'text') return (row) => (cells.values[row] ? quoted(cells.values[row]) : '');
  if (cells.kind === 'set') {
    const [members, texts] = [cells.members ?? [], cells.texts.map(asText)];
    return (row) => {
      let text = '';
      for (let c = 0; c < members.length; c++)
        if (members[c]![row]) text = text ? `${text}|${texts[c]}` : texts[c]!;
      return csvFormatValue(text);
    };
  }
  const { values } = cells;
  if (!values) return () => '';
  if (cells.kind === 'short') return (row) => values[row]!.toPrecision(7);
  if (cells.kind !== 'coded') return (row) => `${values[row]}`;
  const texts = cells.texts.map(quoted);
  return (row) => texts[values[row]!]!;
}

export function csv({ fields, errors, isFirst }: Sheet & { isFirst: boolean }): Uint8Array {
  const printers = fields.map(printerOf);
  let text = isFirst ? `${fields.map(({ name }) => quoted(name)).join()}\n` : '';
  for (let row = 0; row < errors.length; row++)
    for (let i = 0; i < fields.length; i++) {
      if (!(errors[row] && fields[i]!.isAnswer)) text += printers[i]!(row);
      text += i < fields.length - 1 ? ',' : '\n';
    }
  return encoder.encode(text);
}

/** Part of an array with a line for each row, so that it can be read a line at a time too. */
export function json({ first, ids, version, answers }: Scored): Uint8Array {
  const lines = Array.from({ length: answers.rows }, (_, row) => {
    const error = answers.faults.get(row);
    const said = error ? { prediction: null, verdict: null, error } : answerAt(answers, row);
    return JSON.stringify({ row: first + row, id: ids?.[row], ...said, version });
  });
  return encoder.encode(`${first === 1 ? '[' : ','}\n${lines.join(',\n')}`);
}
