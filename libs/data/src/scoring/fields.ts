import { verdict } from '@credence/contracts';

import { namedColumns } from '../predictions.ts';
import type { Answers, Scored } from './answers.ts';

/** A column's cells. Text is costly to hand over, so most is held as numbers. Null leaves the whole column empty. */
export type Cells =
  | { kind: 'whole' | 'exact' | 'short'; values: Float64Array | null }
  | { kind: 'text'; values: (string | null)[] }
  | { kind: 'coded'; texts: readonly string[]; values: Float64Array | null }
  | { kind: 'set'; texts: string[]; members: Float64Array[] | null };

export type Field = Cells & {
  name: string;
  /** It is then empty in a row that has no answer. */
  isAnswer?: boolean;
};

/** A batch of results, as CSV and Parquet hold it. */
export interface Sheet {
  fields: Field[];
  errors: (string | null)[];
}

/** Fills a column in place, where `map` would first need an array of the same length. */
function tabulate(rows: number, valueAt: (row: number) => number): Float64Array {
  const values = new Float64Array(rows);
  for (let row = 0; row < rows; row++) values[row] = valueAt(row);
  return values;
}

/** A network's numbers have seven digits, and the rest would only lengthen a text. */
const short = (named: Record<string, Float64Array>, prefix = ''): Field[] =>
  Object.entries(named).map(([name, values]) => ({ name: prefix + name, kind: 'short', values }));

/** The prediction comes first. */
function fieldsOf(said: Answers['said']): [Field, ...Field[]] {
  switch (said.task) {
    case 'classification': {
      const { classes: texts, predicted, members, probabilities } = said;
      return [
        { name: 'prediction', kind: 'coded', texts, values: predicted },
        {
          name: 'conformal_set',
          kind: 'set',
          texts,
          members: members && Object.values(namedColumns('c', texts, members)),
        },
        ...short(namedColumns('p_', texts, probabilities)),
      ];
    }
    case 'regression':
      return [
        { name: 'prediction', kind: 'exact', values: said.values },
        { name: 'low', kind: 'exact', values: said.intervals?.low ?? null },
        { name: 'high', kind: 'exact', values: said.intervals?.high ?? null },
      ];
    case 'super-resolution':
      return [{ name: 'prediction', kind: 'text', values: said.pictures }];
  }
}

const textField = (name: string, values: (string | null)[] | undefined): Field[] =>
  values ? [{ name, kind: 'text', values }] : [];

export function sheetOf({ first, ids, version, answers }: Scored): Sheet {
  const { rows, said, verdicts, scores, columns, shares, heatMaps, faults } = answers;
  const [prediction, ...own] = fieldsOf(said);
  const { options } = verdict;
  const answered: Field[] = [
    prediction,
    {
      name: 'verdict',
      kind: 'coded',
      texts: options,
      values: verdicts && tabulate(rows, (row) => options.indexOf(verdicts[row]!)),
    },
    ...own,
    ...short(scores, 'score_'),
    ...short(shares ? namedColumns('blame_', columns, shares) : {}),
    ...textField('heat_map', heatMaps),
  ];
  const errors = Array<string | null>(rows).fill(null);
  for (const [row, message] of faults) errors[row] = message;
  return {
    errors,
    fields: [
      { name: 'row', kind: 'whole', values: tabulate(rows, (row) => first + row) },
      ...textField('id', ids),
      ...answered.map((field) => ({ ...field, isAnswer: true })),
      { name: 'version', kind: 'coded', texts: [version], values: new Float64Array(rows) },
      ...textField('error', errors),
    ],
  };
}
