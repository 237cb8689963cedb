import { verdict, type Verdict } from '@credence/contracts';
import { GraphQLScalarType } from 'graphql';
import { Float, Int, ObjectType } from 'type-graphql';

import { Interval } from '../evaluations/examples.ts';
import { Has, MayHave } from '../graphql/fields.ts';

const Numbers = new GraphQLScalarType({
  name: 'Numbers',
  description: 'A JSON array of numbers. It is one value, because it may be very long.',
});

@ObjectType({ description: "One score's value at each point." })
class ScoreColumn {
  @Has(() => String, "The score's.") name!: string;
  @Has(() => Numbers, 'To seven digits.') values!: number[];
}

@ObjectType({ description: "A regression's answer at each point." })
class Band {
  @Has(() => Numbers, 'The truth.') label!: number[];
  @Has(() => Numbers, 'What the version said.') prediction!: number[];
  @Has(() => Numbers, "The conformal interval's lower end.") low!: number[];
  @Has(() => Numbers, 'Its upper end.') high!: number[];
}

@ObjectType({
  description:
    'The evaluated rows, or an OOD set, as columns. Past 100,000 rows it is thinned evenly.',
})
export class PointSet {
  @MayHave(() => String, 'Null for the evaluated rows.') ood!: string | null;
  @Has(() => Int, 'Before any thinning.') rows!: number;
  @Has(() => [ScoreColumn], 'Every score of the version.') scores!: object[];
  @MayHave(() => Numbers, '1 for a wrong class, or else the absolute error. Null for an OOD set.')
  errors!: number[] | null;
  @MayHave(() => Band, 'For the evaluated rows of a regression that has intervals.') band!:
    | object
    | null;
}

@ObjectType({ description: 'What a version said of one point.' })
export class Point {
  @Has(() => String, "The row's key, for `DatasetVersion.rows` and `pictures`.") id!: string;
  @MayHave(() => String, 'Null in an OOD set, or for an enlarged image.') label!: string | null;
  @MayHave(() => String, 'A class, or a number as text.') prediction!: string | null;
  @MayHave(() => Float, 'Of a predicted class.') probability!: number | null;
  @MayHave(() => Interval, 'For regression.') interval!: object | null;
  @MayHave(() => verdict.enum, 'Null with too few calibration rows.') verdict!: Verdict | null;
}
