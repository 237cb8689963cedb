import { verdict, type Verdict } from '@credence/contracts';
import { Float, ObjectType, registerEnumType } from 'type-graphql';

import { Has, MayHave } from '../graphql/fields.ts';

registerEnumType(verdict.enum, {
  name: 'Verdict',
  description:
    '`unfamiliar` if the OOD score passes its threshold, else `ambiguous` if the error score does, else `accept`.',
});

@ObjectType({ description: "A column's part in an explanation." })
class ExplainedColumn {
  @Has(() => String, "The column's.") name!: string;
  @MayHave(() => String, "The row's cell.") value!: string | null;
  @Has(() => Float, 'The shares of all columns sum to 1.') share!: number;
}

@ObjectType({ description: "An image as one class's decoder rebuilds it." })
export class Reconstruction {
  @Has(() => String, "The decoder's.") class!: string;
  @Has(() => String, 'A PNG data URL.') picture!: string;
}

@ObjectType({ description: 'The conformal interval around a predicted number.' })
export class Interval {
  @Has(() => Float, "Its lower end, in the label's unit.") low!: number;
  @Has(() => Float, 'Its upper end.') high!: number;
}

@ObjectType({ description: 'A value for each pixel of an enlarged image.' })
class PixelMap {
  @Has(() => String, 'The prediction, its error, or a score.') name!: string;
  @Has(() => String, 'A PNG data URL.') picture!: string;
}

@ObjectType({
  description:
    'One row of an evaluation, with all that the version says of it. Pictures are PNG data URLs.',
})
export class Example {
  @Has(() => String, 'Why this row is shown.') title!: string;
  @Has(() => String, "The row's key.") id!: string;
  @MayHave(() => String, 'The OOD set that it comes from.') ood!: string | null;
  @MayHave(() => String, 'The truth. Null in an OOD set.') label!: string | null;
  @MayHave(() => String, 'A class, or a number as text. Null for an image.')
  prediction!: string | null;
  @MayHave(() => Float, 'Of a predicted class.') probability!: number | null;
  @MayHave(() => Interval, 'For regression.')
  interval!: Interval | null;
  @MayHave(() => verdict.enum, 'Null with too few calibration rows.') verdict!: Verdict | null;
  @MayHave(() => [String], 'The classes that cannot be ruled out.') conformalSet!: string[] | null;
  @MayHave(() => String, 'The explanation behind `columns` or `heatMap`.')
  explanation!: string | null;
  @Has(() => [ExplainedColumn], 'Those most to blame.')
  columns!: ExplainedColumn[];
  @MayHave(() => String, 'The image, as the model read it.') picture!: string | null;
  @MayHave(() => String, 'The image, red where it is to blame.') heatMap!: string | null;
  @Has(() => [Reconstruction], 'By the most probable classes.')
  reconstructions!: Reconstruction[];
  @Has(() => [PixelMap], 'For super-resolution.') maps!: PixelMap[];
}
