import {
  bestTrial,
  getGroup,
  RunStatus,
  statusOfGroup,
  summariseGroup,
  type Row,
} from '@credence/registry';
import { Ctx, FieldResolver, ID, Query, Resolver, Root } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { Takes } from '../graphql/fields.ts';
import { Run } from '../runs/types.ts';
import { MetricSummary, RunGroup } from './types.ts';

@Resolver(() => RunGroup)
export class RunGroupResolver {
  @Query(() => RunGroup, { description: 'One group of runs, by its id.' })
  runGroup(
    @Ctx() { caller }: Context,
    @Takes('id', () => ID, 'Its `id`.') id: string,
  ): Promise<Row.RunGroup> {
    return getGroup(caller, id);
  }

  @FieldResolver(() => RunStatus, { description: 'Of its runs as a whole.' })
  async status(@Root() group: Row.RunGroup, @Ctx() { loaders }: Context): Promise<RunStatus> {
    return statusOfGroup(group, await loaders.runsOfGroup.load(group.id));
  }

  @FieldResolver(() => [Run], { description: 'Any trials, then a training run for each seed.' })
  runs(@Root() group: Row.RunGroup, @Ctx() { loaders }: Context): Promise<Row.Run[]> {
    return loaders.runsOfGroup.load(group.id);
  }

  @FieldResolver(() => Run, { nullable: true, description: 'Of those that have ended.' })
  async bestTrial(
    @Root() group: Row.RunGroup,
    @Ctx() { loaders }: Context,
  ): Promise<Row.Run | undefined> {
    return bestTrial(group, await loaders.runsOfGroup.load(group.id));
  }

  @FieldResolver(() => [MetricSummary], {
    description: 'On the test split, over the versions so far.',
  })
  metrics(@Root() group: Row.RunGroup, @Ctx() { caller }: Context): Promise<MetricSummary[]> {
    return summariseGroup(caller, group);
  }
}
