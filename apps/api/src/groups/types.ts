import type { Row } from '@credence/registry';
import { Int, ObjectType } from 'type-graphql';

import { Spread } from '../comparisons/types.ts';
import { Stored } from '../graphql/common.ts';
import { Has, MayHave } from '../graphql/fields.ts';
import { Payload } from '../graphql/payloads.ts';

@ObjectType({
  description:
    'One training repeated with several seeds, after any trials that choose its options.',
})
export class RunGroup extends Stored {
  @Has(() => Int, 'How many versions it trains.') seeds!: number;
  @MayHave(() => String, 'The metric that its trials measure.')
  chooseBy!: string | null;
}

@ObjectType({ description: "A metric over a group's seeds." })
export class MetricSummary extends Spread {
  @Has(() => String, 'Such as `accuracy`.') name!: string;
  @MayHave(() => String, 'The score or explanation that it judges.') score!: string | null;
  @MayHave(() => String, 'The OOD set that it is about.') ood!: string | null;
}

@ObjectType({ description: 'What a mutation did to a group, or why it did not.' })
export class RunGroupPayload extends Payload {
  @MayHave(() => RunGroup, 'Null if there are errors.') group?: Row.RunGroup;
}
