import { Ctx, Field, ObjectType, Query, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { Membership, User } from './types.ts';

@ObjectType()
class Viewer {
  @Field(() => User) user!: User;
  @Field(() => [Membership]) memberships!: Membership[];
}

@Resolver()
export class ViewerResolver {
  @Query(() => Viewer, { description: 'Who is asking, and their roles.' })
  viewer(@Ctx() { caller }: Context): Viewer {
    return caller;
  }
}
