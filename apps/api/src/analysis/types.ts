import { verdict, type Verdict } from '@credence/contracts';
import { Float, Int, ObjectType } from 'type-graphql';

import { Estimate, Metric } from '../evaluations/types.ts';
import { Has, MayHave } from '../graphql/fields.ts';

@ObjectType({
  description:
    'The ROC and precision-recall curves of a class, an OOD set or, with neither, the mistakes.',
})
class DetectionCurve {
  @MayHave(() => String, 'Against the other classes.') class!: string | null;
  @MayHave(() => String, 'Against the evaluated rows.') ood!: string | null;
  @MayHave(() => String, 'What ranks the rows. Null for a class, which its probability does.')
  score!: string | null;
  @Has(() => [Float], 'As the threshold falls.') falsePositiveRate!: number[];
  @Has(() => [Float], 'At the same points. It is the recall.') truePositiveRate!: number[];
  @Has(() => [Float], 'At the same points.') precision!: number[];
}

@ObjectType({ description: 'The rows in one fifteenth of the range of confidence.' })
class ReliabilityBin {
  @Has(() => Float, 'Their mean probability of the predicted class.') confidence!: number;
  @Has(() => Float, 'The share that are right.') accuracy!: number;
  @Has(() => Int, 'How many they are.') rows!: number;
}

@ObjectType({ description: 'The mean error that is left as the most doubtful rows are removed.' })
class Sparsification {
  @Has(() => [Float], 'The share of rows.') removed!: number[];
  @Has(() => [Float], 'When they go by the error score.') error!: number[];
  @Has(() => [Float], 'When they go by their true errors.') oracle!: number[];
}

@ObjectType({ description: 'How much of an OOD set each threshold lets through.' })
class OodAcceptance {
  @Has(() => String, 'Of the set, or of a built-in shift.') name!: string;
  @Has(() => [Float], 'The share of its rows, at each threshold.') accepted!: number[];
}

@ObjectType({
  description:
    'What a threshold on one score does, at each hundredth of the evaluated rows. It promises nothing of new rows.',
})
class Acceptance {
  @Has(() => String, 'Rows at or below a threshold of it are accepted.') score!: string;
  @Has(() => [Float], 'From the lowest.') thresholds!: number[];
  @Has(
    () => [Float],
    'The share of the evaluated rows. It is more than the hundredth where scores tie.',
  )
  accepted!: number[];
  @Has(() => [Float], 'The error rate, or the mean error, of those.') error!: number[];
  @Has(() => [OodAcceptance], 'With the built-in shifts.') oodSets!: object[];
}

@ObjectType({ description: 'Curves that are drawn when asked for.' })
export class AnalysedCurves {
  @Has(() => [Acceptance], 'For the error score, then for the OOD score if that is another.')
  acceptance!: object[];
  @Has(() => [DetectionCurve], 'One that has no positive or no negative rows is left out.')
  detection!: object[];
  @Has(() => [ReliabilityBin], 'Empty unless the version classifies.') reliability!: object[];
  @Has(() => Sparsification, 'Of rows, or of whole images.') sparsification!: object;
}

@ObjectType({ description: 'How a classifier does on one class.' })
export class ClassResult {
  @Has(() => String, "The class's.") name!: string;
  @Has(() => Int, 'How many have it as their label.') rows!: number;
  @Has(() => Estimate, 'The share of those that are predicted as it.') recall!: Estimate;
  @Has(() => Estimate, 'The share of the rows predicted as it that have it.') precision!: Estimate;
  @MayHave(() => String, 'The class that its rows are most often taken for.') mistakenFor!:
    | string
    | null;
}

@ObjectType({ description: 'How a version does on one group.' })
export class GroupResult {
  @MayHave(() => String, 'Null for the rows that have no value.') name!: string | null;
  @Has(() => Int, 'How many it has.') rows!: number;
  @Has(() => [Metric], "By the version's own scores.") metrics!: Metric[];
}

@ObjectType({ description: 'What a version said of one row.' })
export class Sample {
  @Has(() => String, "The row's key, for `DatasetVersion.rows`.") id!: string;
  @MayHave(() => String, 'Null for an image.') label!: string | null;
  @MayHave(() => String, 'A class, or a number as text. Null for an image.') prediction!:
    | string
    | null;
  @MayHave(() => Float, 'Of a predicted class.') probability!: number | null;
  @Has(() => Float, '1 for a wrong class, or else the absolute error.') error!: number;
  @Has(() => Float, 'The error score.') score!: number;
  @MayHave(() => verdict.enum, 'Null with too few calibration rows.') verdict!: Verdict | null;
}

@ObjectType({ description: 'One row, as two versions saw it.' })
class Disagreement {
  @Has(() => Sample, 'What this one said.') version!: Sample;
  @Has(() => Sample, 'What the baseline said.') baseline!: Sample;
}

@ObjectType({ description: 'The rows on which a version and the baseline predict differently.' })
export class Disagreements {
  @Has(() => Int, 'How many they are.') rows!: number;
  @Has(() => Int, 'On how many the version errs less.') better!: number;
  @Has(() => Int, 'On how many it errs more.') worse!: number;
  @Has(() => [Disagreement], 'The widest gaps first: for classes, where both are surest.')
  samples!: object[];
}

@ObjectType({ description: 'What a threshold does to some rows.' })
class AbstentionEffect {
  @MayHave(() => String, 'Of the group or OOD set.') name!: string | null;
  @Has(() => Int, 'How many they are.') rows!: number;
  @Has(() => Estimate, 'The share that are not abstained on.') accepted!: Estimate;
  @MayHave(() => Estimate, 'The error rate of those. Null for an OOD set.') error!: Estimate | null;
}

@ObjectType({
  description: 'A threshold that keeps the error rate of accepted rows within a target.',
})
export class Abstention {
  @Has(() => String, 'The error score.') score!: string;
  @MayHave(() => Float, 'Rows above it are abstained on.') threshold!: number | null;
  @MayHave(() => String, 'Why there is none.') reason!: string | null;
  @Has(() => Int, 'On how many independent rows it was chosen.') calibrationRows!: number;
  @MayHave(() => AbstentionEffect, 'On the evaluated rows.') overall!: object | null;
  @Has(() => [AbstentionEffect], 'The promise is for all rows together, and not for each group.')
  groups!: object[];
  @Has(() => [AbstentionEffect], 'With the built-in shifts.') oodSets!: object[];
}
