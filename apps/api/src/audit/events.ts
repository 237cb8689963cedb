import { listAuditEvents, type Page, type PageRequest, type Row } from '@credence/registry';
import { GraphQLJSONObject } from 'graphql-scalars';
import {
  Args,
  Ctx,
  FieldResolver,
  ID,
  InputType,
  Int,
  ObjectType,
  Query,
  Resolver,
  Root,
} from 'type-graphql';

import { User } from '../access/types.ts';
import { ProjectArg, Stored } from '../graphql/common.ts';
import { connectionOf, pageArgsOf } from '../graphql/connections.ts';
import type { Context } from '../graphql/context.ts';
import { Has, MayHave, MayTake } from '../graphql/fields.ts';

@ObjectType({ description: 'Who did what, written in the same transaction as the change.' })
export class AuditEvent extends Stored {
  @Has(() => Int, 'Its place in the log, from 1.') sequence!: number;
  @Has(() => String, 'Of itself and of the hash before it.') hash!: string;
  @MayHave(() => ID, 'The API key that was used.') keyId!: string | null;
  @Has(() => String, 'Such as `modelVersion.create`.') action!: string;
  @Has(() => String, "What it was done to, such as a version's reference or `MODEL@ALIAS`.")
  subject!: string;
  @Has(() => GraphQLJSONObject, 'What the action has to say, such as the versions of a move.')
  details!: object;
}

@InputType({ description: 'Which events to list.' })
class AuditEventFilter {
  @MayHave(() => String, 'Such as `alias.move`.') action?: string | null;
  @MayHave(() => String, 'Such as `risk@production`.') subject?: string | null;
}

const AuditEventConnection = connectionOf('AuditEvent', () => AuditEvent);
const AuditEventPage = pageArgsOf('AuditEvent', { CREATED_AT: 'createdAt' });

@Resolver(() => AuditEvent)
export class AuditResolver {
  @Query(() => AuditEventConnection, { description: 'Needs a reviewer or an admin.' })
  auditEvents(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @MayTake('filter', () => AuditEventFilter, 'Which to list.') filter: AuditEventFilter | null,
    @Args(() => AuditEventPage) page: PageRequest<'createdAt'>,
  ): Promise<Page<Row.AuditEvent>> {
    return listAuditEvents(caller, project, filter, page);
  }

  @FieldResolver(() => User, { description: 'Who did it.' })
  actor(@Root() event: Row.AuditEvent, @Ctx() { loaders }: Context): Promise<Row.User> {
    return loaders.user.load(event.actorId);
  }
}
