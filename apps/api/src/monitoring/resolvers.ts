import type { Period } from '@credence/contracts';
import { monitorAlias, type Monitoring } from '@credence/registry';
import { Ctx, GraphQLISODateTime, Query, Resolver } from 'type-graphql';

import { ProjectArg } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { COSTLY, MayTake, Takes } from '../graphql/fields.ts';
import { Monitor, Periods } from './types.ts';

@Resolver()
export class MonitorResolver {
  @Query(() => Monitor, {
    ...COSTLY,
    description: "An alias's verdicts and scores over time, and its alerts.",
  })
  monitor(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('model', () => String, "The model's name.") model: string,
    @Takes('alias', () => String, 'Such as `production`.') alias: string,
    @MayTake('period', () => Periods, 'By default, the shortest of which 60 cover the time.')
    period?: Period | null,
    @MayTake('from', () => GraphQLISODateTime, 'By default, 60 periods before `to`.')
    from?: Date | null,
    @MayTake('to', () => GraphQLISODateTime, 'By default, now.') to?: Date | null,
  ): Promise<Monitoring> {
    return monitorAlias(caller, { project, model, alias, period, from, to });
  }
}
