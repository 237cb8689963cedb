import { GraphQLBigInt, GraphQLJSONObject } from 'graphql-scalars';
import { Field, InputType, Int, ObjectType } from 'type-graphql';

import { Stored } from '../graphql/common.ts';

@ObjectType()
export class Model extends Stored {
  @Field(() => String) name!: string;
}

@ObjectType({ description: 'What a bundle says of itself.' })
export class Manifest {
  @Field(() => GraphQLJSONObject) options!: object;
  @Field(() => Int) seed!: number;
  @Field(() => String) label!: string;
  @Field(() => [String]) classes!: string[];
  @Field(() => [String]) scores!: string[];
  @Field(() => String, { description: 'The score that ranks its mistakes.' }) errorScore!: string;
  @Field(() => String, { description: 'The score that detects unfamiliar inputs.' })
  oodScore!: string;
  @Field(() => [String], { description: 'The first is the default.' }) explanations!: string[];
}

@ObjectType({ description: 'A trained model. It never changes.' })
export class ModelVersion extends Stored {
  @Field(() => Int) number!: number;
  @Field(() => String) method!: string;
  @Field(() => String, { description: 'Of the bundle.' }) sha256!: string;
  @Field(() => GraphQLBigInt, { description: 'The size of the bundle.' }) bytes!: bigint;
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
