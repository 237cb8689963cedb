import {
  holderOf,
  listMoves,
  removeAlias,
  rollBack,
  setAlias,
  type Page,
  type PageRequest,
  type Row,
} from '@credence/registry';
import { Args, Ctx, GraphQLISODateTime, Mutation, Query, Resolver } from 'type-graphql';

import { ProjectArg } from '../graphql/common.ts';
import { connectionOf, TimePage } from '../graphql/connections.ts';
import type { Context } from '../graphql/context.ts';
import { Input, MayTake, Takes } from '../graphql/fields.ts';
import { payload, payloadOf, type Payload } from '../graphql/payloads.ts';
import { AliasInput, AliasMove, AliasRollBackInput, AliasSetInput } from './types.ts';

const AliasMoveConnection = connectionOf('AliasMove', () => AliasMove);
const AliasMovePayload = payloadOf('AliasMove', 'move', () => AliasMove);

@Resolver()
export class AliasResolver {
  @Query(() => AliasMove, {
    nullable: true,
    description:
      'The move that was in force at a time, with its version. Null if none held the alias then.',
  })
  holder(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('model', () => String, "The model's name.") model: string,
    @Takes('alias', () => String, 'Such as `production`.') alias: string,
    @MayTake('at', () => GraphQLISODateTime, 'By default, now.') at?: Date | null,
  ): Promise<Row.AliasMove | null> {
    return holderOf(caller, { project, model, alias }, at);
  }

  @Query(() => AliasMoveConnection, { description: "The history of a model's aliases." })
  aliasMoves(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('model', () => String, "The model's name.") model: string,
    @MayTake('alias', () => String, 'Only this one.') alias: string | null,
    @Args(() => TimePage) page: PageRequest<'createdAt'>,
  ): Promise<Page<Row.AliasMove>> {
    return listMoves(caller, { project, model, alias }, page);
  }

  @Mutation(() => AliasMovePayload, {
    description: 'Moves an alias that is not protected. Needs a contributor.',
  })
  aliasSet(
    @Ctx() { caller }: Context,
    @Input(() => AliasSetInput) input: AliasSetInput,
  ): Promise<Payload> {
    return payload('move', () => setAlias(caller, input));
  }

  @Mutation(() => AliasMovePayload, {
    description: 'Removes an alias that is not protected. Needs a contributor.',
  })
  aliasRemove(
    @Ctx() { caller }: Context,
    @Input(() => AliasInput) input: AliasInput,
  ): Promise<Payload> {
    return payload('move', () => removeAlias(caller, input));
  }

  @Mutation(() => AliasMovePayload, {
    description: 'Goes back to an earlier approved holder. Needs a reviewer.',
  })
  aliasRollBack(
    @Ctx() { caller }: Context,
    @Input(() => AliasRollBackInput) input: AliasRollBackInput,
  ): Promise<Payload> {
    return payload('move', () => rollBack(caller, input));
  }
}
