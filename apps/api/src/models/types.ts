import type { Task } from '@credence/contracts';
import { GraphQLBigInt, GraphQLJSONObject } from 'graphql-scalars';
import { Field, InputType, Int, ObjectType } from 'type-graphql';

import { Tasks } from '../datasets/types.ts';
import { Stored } from '../graphql/common.ts';

@ObjectType()
export class Model extends Stored {
  @Field(() => String) name!: string;
}

@ObjectType({ description: 'A layer at which a network can be cut.' })
class Cut {
  @Field(() => String, { description: "For a method's option `layer`." }) name!: string;
  @Field(() => [Int], { description: 'Of its output for one row. Channels come last.' })
  shape!: number[];
}

@ObjectType({ description: 'What a bundle says of itself.' })
export class Manifest {
  @Field(() => GraphQLJSONObject) options!: object;
  @Field(() => Tasks, { description: 'What it predicts: a class, a number or an image.' })
  task!: Task;
  @Field(() => Int) seed!: number;
  @Field(() => String) label!: string;
  @Field(() => [String]) classes!: string[];
  @Field(() => [String]) scores!: string[];
  @Field(() => String, { description: 'The score that ranks its mistakes.' }) errorScore!: string;
  @Field(() => String, { description: 'The score that detects unfamiliar inputs.' })
  oodScore!: string;
  @Field(() => [String], { description: 'The first is the default.' }) explanations!: string[];
  @Field(() => Boolean, {
    description:
      'Whether it or its base was trained elsewhere, perhaps on the rows that calibrate and measure it.',
  })
  conditional!: boolean;
  @Field(() => [Cut], { description: 'From the input on. Older versions list none.' }) cuts!: Cut[];
}

@ObjectType({ description: 'A trained model. It never changes.' })
export class ModelVersion extends Stored {
  @Field(() => Int) number!: number;
  @Field(() => String) method!: string;
  @Field(() => String, { description: 'Of the bundle.' }) sha256!: string;
  @Field(() => GraphQLBigInt, { description: 'The size of the bundle.' }) bytes!: bigint;
  @Field(() => String, { nullable: true, description: 'Of the upload that it was imported from.' })
  sourceSha256!: string | null;
}

@InputType()
export class ModelVersionFilter {
  @Field(() => String, { nullable: true }) model?: string | null;
  @Field(() => String, { nullable: true }) method?: string | null;
  @Field(() => String, {
    nullable: true,
    description: '`NAME@N`, or `NAME` for any of its versions.',
  })
  dataset?: string | null;
}
