import { Ctx, ObjectType, Query, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { Has } from '../graphql/fields.ts';
import { Membership, User } from './types.ts';

@ObjectType({ description: 'Whoever sent the request.' })
class Viewer {
  @Has(() => User, 'The person or service account.') user!: User;
  @Has(() => [Membership], "As far as the key's scope lets them count.") memberships!: object[];
}

@Resolver()
export class ViewerResolver {
  @Query(() => Viewer, { description: 'Who is asking, and their roles.' })
  viewer(@Ctx() { caller }: Context): Viewer {
    return caller;
  }
}
