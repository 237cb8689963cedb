import type { Row } from '@credence/registry';
import { Field, Int, ObjectType } from 'type-graphql';

import { Spread } from '../comparisons/types.ts';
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
export class MetricSummary extends Spread {
  @Field(() => String) name!: string;
  @Field(() => String, { nullable: true }) score!: string | null;
  @Field(() => String, { nullable: true }) ood!: string | null;
}

@ObjectType()
export class RunGroupPayload extends Payload {
  @Field(() => RunGroup, { nullable: true }) group?: Row.RunGroup;
}
