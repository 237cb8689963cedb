import type { Row } from '@credence/registry';
import { Field, Float, Int, ObjectType } from 'type-graphql';

import { Stored } from '../graphql/common.ts';
import { Payload } from '../graphql/payloads.ts';

@ObjectType({
  description:
    'One training repeated with several seeds, after any trials that choose its options.',
})
export class RunGroup extends Stored {
  @Field(() => Int) seeds!: number;
  @Field(() => String, { nullable: true, description: 'The metric that its trials measure.' })
  chooseBy!: string | null;
}

@ObjectType({ description: "A metric over a group's seeds." })
export class MetricSummary {
  @Field(() => String) name!: string;
  @Field(() => String, { nullable: true }) score!: string | null;
  @Field(() => String, { nullable: true }) ood!: string | null;
  @Field(() => Int, { description: 'How many of the versions have a value.' }) seeds!: number;
  @Field(() => Float, { nullable: true }) mean!: number | null;
  @Field(() => Float, {
    nullable: true,
    description: 'The sample standard deviation, which needs two seeds.',
  })
  sd!: number | null;
}

@ObjectType()
export class RunGroupPayload extends Payload {
  @Field(() => RunGroup, { nullable: true }) group?: Row.RunGroup;
}
