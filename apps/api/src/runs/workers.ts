import { listWorkers } from '@credence/registry';
import { Ctx, Field, GraphQLISODateTime, ID, ObjectType, Query, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';

@ObjectType()
class Worker {
  @Field(() => ID) id!: string;
  @Field(() => String) host!: string;
  @Field(() => GraphQLISODateTime) seenAt!: Date;
}

@Resolver()
export class WorkerResolver {
  @Query(() => [Worker], { description: 'The workers that are alive.' })
  workers(@Ctx() { caller }: Context): Promise<Worker[]> {
    return listWorkers(caller);
  }
}
