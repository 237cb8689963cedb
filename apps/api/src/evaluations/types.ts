import { DEFAULT_OPERATING_POINT } from '@credence/contracts';
import { EvaluatedSplit } from '@credence/registry';
import { Float, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';

import { ProjectInput, REFERENCE, Stored } from '../graphql/common.ts';
import { Has, MayHave } from '../graphql/fields.ts';

registerEnumType(EvaluatedSplit, {
  name: 'EvaluatedSplit',
  description: "Which of a dataset's rows are measured.",
});

@ObjectType({ description: 'A value with its 95% interval.', simpleResolvers: true })
export class Estimate {
  @MayHave(() => Float, 'Null if it is undefined on these rows.') value!: number | null;
  @MayHave(() => Float, "The interval's lower end.") low!: number | null;
  @MayHave(() => Float, 'Its upper end.') high!: number | null;
  @MayHave(() => String, 'Why the value or the interval is null.') reason!: string | null;
}

@ObjectType({ description: 'A metric, with its 95% interval.', simpleResolvers: true })
export class Metric extends Estimate {
  @Has(() => String, 'Such as `accuracy`.') name!: string;
  @MayHave(() => String, 'The score or explanation that it judges.') score!: string | null;
  @MayHave(
    () => String,
    'The OOD dataset, or the built-in shift such as `noise:2`, that it is about.',
  )
  ood!: string | null;
}

@ObjectType({
  description: 'The error rate, or the mean error, among the rows with the lowest scores.',
})
export class RiskCoverageCurve {
  @Has(() => String, 'The one that orders the rows.') score!: string;
  @Has(() => [Float], 'The share of rows that is kept, at each point.') coverage!: number[];
  @Has(() => [Float], 'Among those rows.') risk!: number[];
}

@ObjectType({
  description: 'Shares of rows per bin. The outer bins also hold the rows beyond them.',
})
export class ScoreHistogram {
  @Has(() => String, 'The one that is counted.') score!: string;
  @Has(() => String, 'The OOD set that is laid over the evaluated rows.') ood!: string;
  @Has(() => Boolean, 'Whether the bins are equal on a logarithmic axis.') logarithmic!: boolean;
  @Has(() => [Float], 'One more than the bins.') edges!: number[];
  @Has(() => [Float], 'Of the evaluated rows.') inDistribution!: number[];
  @Has(() => [Float], "Of the OOD set's rows.") outOfDistribution!: number[];
}

@ObjectType({ description: 'The curves that are stored with an evaluation.' })
export class Curves {
  @Has(() => [RiskCoverageCurve], 'One for each score.') riskCoverage!: RiskCoverageCurve[];
  @Has(() => [ScoreHistogram], 'One for each score and OOD set.') histograms!: ScoreHistogram[];
}

@ObjectType({ description: 'The rates from which thresholds follow.' })
class OperatingPoint {
  @Has(() => Float, 'The share of familiar rows that may be called unfamiliar.')
  falseAlarmRate!: number;
  @Has(() => Float, 'How often a conformal set or interval may miss the label.')
  alpha!: number;
}

@ObjectType({ description: 'The scores above which a row gets each verdict.' })
export class Thresholds {
  @Has(() => Float, 'Of the OOD score. It is tested first.') unfamiliar!: number;
  @Has(() => Float, 'Of the error score.') ambiguous!: number;
}

@ObjectType({ description: 'One layer of a sweep.' })
export class Depth {
  @Has(() => String, "One of the base's cuts.") layer!: string;
  @Has(() => [Int], "Of the layer's output for one row.") shape!: number[];
  @Has(() => Boolean, 'Whether the version keeps it, as the best on the validation rows.')
  chosen!: boolean;
  @Has(() => [Metric], "On the evaluation's own rows and OOD sets.")
  metrics!: Metric[];
}

@ObjectType({ description: 'A version measured on a split of a dataset, and on any OOD sets.' })
export class Evaluation extends Stored {
  @Has(() => EvaluatedSplit, 'The rows that were measured.') split!: EvaluatedSplit;
  @Has(() => Int, 'How many, without those of OOD sets.') rows!: number;
  @MayHave(() => Int, 'How many groups the rows come in. Intervals resample whole groups.')
  groups!: number | null;
  @Has(() => Int, 'How many of the rows the version was trained or stopped on.')
  fittedRows!: number;
  @Has(() => String, 'Of the per-sample predictions.') sha256!: string;
  @Has(() => OperatingPoint, 'The rates of its verdicts and conformal sets.')
  operatingPoint!: OperatingPoint;
  @MayHave(() => Thresholds, 'Null with too few calibration rows for the rate.')
  thresholds!: Thresholds | null;
  @Has(() => [String], 'Reasons to doubt the figures or the version.')
  warnings!: string[];
}

@InputType({ description: 'An operating point.' })
export class RatesInput extends ProjectInput {
  @Has(
    () => Float,
    'The share of familiar rows that may be called unfamiliar.',
    DEFAULT_OPERATING_POINT.falseAlarmRate,
  )
  falseAlarmRate!: number;
  @Has(
    () => Float,
    'How often a conformal set or interval may miss the label.',
    DEFAULT_OPERATING_POINT.alpha,
  )
  alpha!: number;
}

@InputType()
export class MeasuringInput extends RatesInput {
  @Has(() => String, REFERENCE) dataset!: string;
  @Has(() => [String], 'Datasets to test as OOD sets, on every row.', [])
  ood!: string[];
}
