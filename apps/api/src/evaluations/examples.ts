import { verdict, type Verdict } from '@credence/contracts';
import { Field, Float, ObjectType, registerEnumType } from 'type-graphql';

import { Has, MayHave } from '../graphql/fields.ts';

registerEnumType(verdict.enum, {
  name: 'Verdict',
  description:
    '`unfamiliar` if the OOD score passes its threshold, else `ambiguous` if the error score does, else `accept`.',
});

@ObjectType({ description: "A column's part in an explanation." })
class ExplainedColumn {
  @Has(() => String, "The column's.") name!: string;
  @Field(() => String, { nullable: true, description: "The row's cell." }) value!: string | null;
  @Field(() => Float, { description: 'The shares of all columns sum to 1.' }) share!: number;
}

@ObjectType({ description: "An image as one class's decoder rebuilds it." })
export class Reconstruction {
  @Has(() => String, "The decoder's.") class!: string;
  @Has(() => String, 'A PNG data URL.') picture!: string;
}

@ObjectType({ description: 'The conformal interval around a predicted number.' })
export class Interval {
  @Field(() => Float, { description: "Its lower end, in the label's unit." }) low!: number;
  @Field(() => Float, { description: 'Its upper end.' }) high!: number;
}

@ObjectType({ description: 'A value for each pixel of an enlarged image.' })
class PixelMap {
  @Field(() => String, { description: 'The prediction, its error, or a score.' }) name!: string;
  @Field(() => String, { description: 'A PNG data URL.' }) picture!: string;
}

@ObjectType({
  description:
    'One row of an evaluation, with all that the version says of it. Pictures are PNG data URLs.',
})
export class Example {
  @Field(() => String, { description: 'Why this row is shown.' }) title!: string;
  @Field(() => String, { description: "The row's key." }) id!: string;
  @Field(() => String, { nullable: true, description: 'The OOD set that it comes from.' }) ood!:
    | string
    | null;
  @MayHave(() => String, 'The truth. Null in an OOD set.') label!: string | null;
  @Field(() => String, {
    nullable: true,
    description: 'A class, or a number as text. Null for an image.',
  })
  prediction!: string | null;
  @Field(() => Float, { nullable: true, description: 'Of a predicted class.' }) probability!:
    | number
    | null;
  @Field(() => Interval, { nullable: true, description: 'For regression.' })
  interval!: Interval | null;
  @MayHave(() => verdict.enum, 'Null with too few calibration rows.') verdict!: Verdict | null;
  @MayHave(() => [String], 'The classes that cannot be ruled out.') conformalSet!: string[] | null;
  @Field(() => String, {
    nullable: true,
    description: 'The explanation behind `columns` or `heatMap`.',
  })
  explanation!: string | null;
  @Field(() => [ExplainedColumn], { description: 'Those most to blame.' })
  columns!: ExplainedColumn[];
  @MayHave(() => String, 'The image, as the model read it.') picture!: string | null;
  @MayHave(() => String, 'The image, red where it is to blame.') heatMap!: string | null;
  @Field(() => [Reconstruction], { description: 'By the most probable classes.' })
  reconstructions!: Reconstruction[];
  @Field(() => [PixelMap], { description: 'For super-resolution.' }) maps!: PixelMap[];
}
