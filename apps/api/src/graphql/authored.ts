import type { Row } from '@credence/registry';
import { Ctx, ObjectType, Root } from 'type-graphql';

import { User } from '../access/types.ts';
import { Stored } from './common.ts';
import type { Context } from './context.ts';
import { Has } from './fields.ts';

@ObjectType({ description: 'What someone made.' })
export class Authored extends Stored {
  @Has(() => User, 'Who made it.')
  createdBy(@Root() row: { createdById: string }, @Ctx() { loaders }: Context): Promise<Row.User> {
    return loaders.user.load(row.createdById);
  }
}
