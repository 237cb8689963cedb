import { DEFAULT_OPERATING_POINT } from '@credence/contracts';
import { EvaluatedSplit } from '@credence/registry';
import { Field, Float, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';

import { ProjectInput, REFERENCE, Stored } from '../graphql/common.ts';
import { Has, MayHave } from '../graphql/fields.ts';

registerEnumType(EvaluatedSplit, { name: 'EvaluatedSplit' });

@ObjectType({ description: 'A value with its 95% interval.' })
export class Estimate {
  @MayHave(() => Float, 'Null if it is undefined on these rows.') value!: number | null;
  @MayHave(() => Float, "The interval's lower end.") low!: number | null;
  @MayHave(() => Float, 'Its upper end.') high!: number | null;
  @MayHave(() => String, 'Why the value or the interval is null.') reason!: string | null;
}

@ObjectType({ description: 'A metric, with its 95% interval.' })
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
  @Field(() => String) score!: string;
  @Field(() => [Float]) coverage!: number[];
  @Field(() => [Float]) risk!: number[];
}

@ObjectType({
  description: 'Shares of rows per bin. The outer bins also hold the rows beyond them.',
})
export class ScoreHistogram {
  @Field(() => String) score!: string;
  @Field(() => String) ood!: string;
  @Field(() => Boolean) logarithmic!: boolean;
  @Field(() => [Float]) edges!: number[];
  @Field(() => [Float]) inDistribution!: number[];
  @Field(() => [Float]) outOfDistribution!: number[];
}

@ObjectType()
export class Curves {
  @Field(() => [RiskCoverageCurve]) riskCoverage!: RiskCoverageCurve[];
  @Field(() => [ScoreHistogram]) histograms!: ScoreHistogram[];
}

@ObjectType({ description: 'The rates from which thresholds follow.' })
class OperatingPoint {
  @Field(() => Float) falseAlarmRate!: number;
  @Field(() => Float, { description: 'How often a conformal set or interval may miss the label.' })
  alpha!: number;
}

@ObjectType({ description: 'The scores above which a row gets each verdict.' })
class Thresholds {
  @Field(() => Float, { description: 'Of the OOD score. It is tested first.' }) unfamiliar!: number;
  @Field(() => Float, { description: 'Of the error score.' }) ambiguous!: number;
}

@ObjectType({ description: 'One layer of a sweep.' })
export class Depth {
  @Field(() => String, { description: "One of the base's cuts." }) layer!: string;
  @Field(() => [Int], { description: "Of the layer's output for one row." }) shape!: number[];
  @Field(() => Boolean, {
    description: 'Whether the version keeps it, as the best on the validation rows.',
  })
  chosen!: boolean;
  @Field(() => [Metric], { description: "On the evaluation's own rows and OOD sets." })
  metrics!: Metric[];
}

@ObjectType({ description: 'A version measured on a split of a dataset, and on any OOD sets.' })
export class Evaluation extends Stored {
  @Field(() => EvaluatedSplit) split!: EvaluatedSplit;
  @Field(() => Int) rows!: number;
  @MayHave(() => Int, 'How many groups the rows come in. Intervals resample whole groups.')
  groups!: number | null;
  @Field(() => Int, { description: 'How many of the rows the version was trained or stopped on.' })
  fittedRows!: number;
  @Field(() => String, { description: 'Of the per-sample predictions.' }) sha256!: string;
  @Field(() => OperatingPoint) operatingPoint!: OperatingPoint;
  @Field(() => Thresholds, {
    nullable: true,
    description: 'Null with too few calibration rows for the rate.',
  })
  thresholds!: Thresholds | null;
  @Field(() => Curves) curves!: Curves;
  @Field(() => [Depth], { description: 'From the shallowest. Empty unless its run was a sweep.' })
  depths!: Depth[];
  @Field(() => [String], { description: 'Reasons to doubt the figures or the version.' })
  warnings!: string[];
}

@InputType({ description: 'An operating point.' })
export class RatesInput extends ProjectInput {
  @Field(() => Float, {
    defaultValue: DEFAULT_OPERATING_POINT.falseAlarmRate,
    description: 'The share of familiar rows that may be called unfamiliar.',
  })
  falseAlarmRate!: number;
  @Field(() => Float, {
    defaultValue: DEFAULT_OPERATING_POINT.alpha,
    description: 'How often a conformal set or interval may miss the label.',
  })
  alpha!: number;
}

@InputType()
export class MeasuringInput extends RatesInput {
  @Field(() => String, { description: REFERENCE }) dataset!: string;
  @Field(() => [String], {
    defaultValue: [],
    description: 'Datasets to test as OOD sets, on every row.',
  })
  ood!: string[];
}
