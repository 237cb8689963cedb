import { listWorkers } from '@credence/registry';
import { Ctx, GraphQLISODateTime, ID, ObjectType, Query, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { Has } from '../graphql/fields.ts';

@ObjectType({ description: 'A process that takes runs from the queue.' })
class Worker {
  @Has(() => ID, 'New at each start.') id!: string;
  @Has(() => String, 'The name of its machine.') host!: string;
  @Has(() => String, 'What it trains on.') device!: string;
  @Has(() => Boolean, 'Whether it takes the runs that need a GPU.') hasGpu!: boolean;
  @Has(() => GraphQLISODateTime, 'When it last showed that it is alive.') seenAt!: Date;
}

@Resolver()
export class WorkerResolver {
  @Query(() => [Worker], { description: 'The workers that are alive.' })
  workers(@Ctx() { caller }: Context): Promise<Worker[]> {
    return listWorkers(caller);
  }
}
