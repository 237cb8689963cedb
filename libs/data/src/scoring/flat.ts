import { asText, verdict } from '@credence/contracts';

import type { ColumnValues } from '../cells.ts';
import { identifier, literal } from '../database.ts';
import { asTextSql } from '../export.ts';
import type { Piece } from '../parts.ts';
import { namedColumns } from '../predictions.ts';
import type { Answers } from './answers.ts';
import type { Scored } from './results.ts';

/** A column of the results. Text is costly to hand over, so most is handed over as numbers. */
interface Field {
  name: string;
  values: ColumnValues[];
  sql(cells: string[]): string;
}

/** Fills a column in place, where `map` would first need an array of the same length. */
function tabulate(rows: number, valueAt: (row: number) => number): Float64Array {
  const values = new Float64Array(rows);
  for (let row = 0; row < rows; row++) values[row] = valueAt(row);
  return values;
}

function fieldsOf(
  { said, scores, verdicts, columns, shares, heatMaps }: Answers,
  csv: boolean,
): Field[] {
  const safe = (text: string): string => literal(csv ? asText(text) : text);
  const plain = (name: string, values: ColumnValues | undefined): Field => ({
    name,
    values: values ? [values] : [],
    sql: ([cell = 'NULL::DOUBLE']) => cell,
  });
  // A network's numbers have seven digits, and the rest would only lengthen the text. Adding 0 turns -0 into 0.
  const short = (named: Record<string, Float64Array>): Field[] =>
    Object.entries(named).map(([name, values]) => ({
      name,
      values: [values],
      sql: ([cell]) => (csv ? `${cell}::FLOAT + 0` : cell!),
    }));
  const coded = (name: string, texts: readonly string[], codes: Float64Array | null): Field => ({
    name,
    values: codes ? [codes] : [],
    sql: ([cell]) => (cell ? `[${texts.map(safe).join()}][${cell}::INTEGER + 1]` : 'NULL::VARCHAR'),
  });
  const set = (classes: string[], members: Float64Array | null): Field => ({
    name: 'conformal_set',
    values: members ? Object.values(namedColumns('c', classes, members)) : [],
    sql(cells) {
      if (!members) return csv ? 'NULL::VARCHAR' : 'NULL::VARCHAR[]';
      const each = cells.map((cell, c) => `CASE WHEN ${cell} = 1 THEN ${safe(classes[c]!)} END`);
      return csv
        ? `concat_ws('|', ${each.join()})`
        : `list_filter([${each.join()}], lambda x: x IS NOT NULL)`;
    },
  });

  const { options } = verdict;
  const codes = verdicts && tabulate(verdicts.length, (row) => options.indexOf(verdicts[row]!));
  const [prediction, ...own] =
    said.task === 'classification'
      ? [
          coded('prediction', said.classes, said.predicted),
          set(said.classes, said.members),
          ...short(namedColumns('p_', said.classes, said.probabilities)),
        ]
      : said.task === 'regression'
        ? [
            plain('prediction', said.values),
            plain('low', said.intervals?.low),
            plain('high', said.intervals?.high),
          ]
        : [plain('prediction', said.pictures)];
  return [
    prediction,
    coded('verdict', options, codes),
    ...own,
    ...short(
      Object.fromEntries(Object.entries(scores).map(([name, values]) => [`score_${name}`, values])),
    ),
    ...short(shares ? namedColumns('blame_', columns, shares) : {}),
    ...(heatMaps ? [plain('heat_map', heatMaps)] : []),
  ];
}

/** A batch as the columns of a table, `c0`, `c1` and so on, and what to select from them for CSV or Parquet. */
export function flatten({ first, ids, version, answers }: Scored, csv: boolean): Piece {
  const fields = fieldsOf(answers, csv);
  const errors = Array<string | null>(answers.rows).fill(null);
  for (const [row, message] of answers.faults) errors[row] = message;
  const own = [tabulate(answers.rows, (row) => first + row), errors, ...(ids ? [ids] : [])];
  return {
    columns: [...own, ...fields.flatMap(({ values }) => values)],
    select() {
      let next = own.length;
      const said = fields.map(
        (field) =>
          `CASE WHEN c1 IS NULL THEN ${field.sql(field.values.map(() => `c${next++}`))} END AS ${identifier(field.name)}`,
      );
      return [
        'c0::BIGINT AS "row"',
        ...(ids ? [`${csv ? asTextSql('c2') : 'c2'} AS id`] : []),
        ...said,
        `${literal(csv ? asText(version) : version)} AS version`,
        'c1 AS error',
      ].join();
    },
  };
}
