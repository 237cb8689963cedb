import type { Verdict } from '@credence/contracts';

import { conformalMeasures, type NumberColumns } from '../conformal.ts';
import { classMeasures } from '../evaluate.ts';
import type { Measure } from '../measures.ts';
import { imageErrors, imageMeasures, type MeasuredImages } from '../pixels/evaluate.ts';
import { mistakes, type LabelledPredictions, type Scored } from '../predictions.ts';
import { intervalMeasures } from '../regression/conformal.ts';
import { numberMeasures } from '../regression/evaluate.ts';
import { absoluteErrors, type LabelledNumbers } from '../regression/numbers.ts';
import { verdictMeasures } from '../verdicts.ts';

/** What stored predictions say of any set of rows. */
export interface Judged extends Scored {
  errorScore: string;
  oodScore: string;
  verdicts: Verdict[] | null;
}

/** What they say of labelled rows. */
export type Outcomes = Judged & { conformal: NumberColumns } & (
    | ({ task: 'classification' } & LabelledPredictions)
    | ({ task: 'regression' } & LabelledNumbers)
    | ({ task: 'super-resolution' } & MeasuredImages)
  );

/** Mistakes as bytes, or absolute errors. */
export function lossesOf(outcomes: Outcomes): Uint8Array | Float64Array {
  if (outcomes.task === 'classification') return mistakes(outcomes);
  return outcomes.task === 'regression' ? absoluteErrors(outcomes) : imageErrors(outcomes.images);
}

/** Those of the predictions, the error score and the operating point, on the rows as they stand. */
export function measuresOf(all: Outcomes): Measure[] {
  const { errorScore, oodScore, verdicts, conformal } = all;
  const outcomes = { ...all, scores: { [errorScore]: all.scores[errorScore]! } };
  const losses = lossesOf(outcomes);
  const judged = verdicts ? verdictMeasures(verdicts, losses, oodScore) : [];
  switch (outcomes.task) {
    case 'classification':
      return [
        ...classMeasures(outcomes, losses as Uint8Array),
        ...conformalMeasures(conformal),
        ...judged,
      ];
    case 'regression':
      return [
        ...numberMeasures(outcomes, losses as Float64Array, errorScore),
        ...intervalMeasures(conformal),
        ...judged,
      ];
    case 'super-resolution':
      return [...imageMeasures(outcomes), ...judged];
  }
}
