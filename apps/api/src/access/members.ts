import {
  changeMember,
  createServiceAccount,
  handleOf,
  listMembers,
  type Member as StoredMember,
  type Row,
} from '@credence/registry';
import { Ctx, FieldResolver, Mutation, Query, Resolver, Root } from 'type-graphql';

import { ProjectArg } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Input, Takes } from '../graphql/fields.ts';
import { payload, payloadOf, type Payload } from '../graphql/payloads.ts';
import { Member, MemberInput, User } from './types.ts';

export const MemberPayload = payloadOf('Member', 'member', () => Member);

@Resolver(() => User)
export class MemberResolver {
  @FieldResolver(() => String, {
    description: "A person's email address, or a service account's name.",
  })
  handle(@Root() user: Row.User): string {
    return handleOf(user);
  }

  @Query(() => [Member], { description: 'The people and service accounts of a project.' })
  members(@Ctx() { caller }: Context, @ProjectArg() project: string): Promise<StoredMember[]> {
    return listMembers(caller, project);
  }

  @Mutation(() => MemberPayload, { description: "Changes a member's role. Needs an admin." })
  memberUpdate(
    @Ctx() { caller }: Context,
    @Input(() => MemberInput) input: MemberInput,
  ): Promise<Payload> {
    return payload('member', () => changeMember(caller, input));
  }

  @Mutation(() => MemberPayload, {
    description:
      'Takes away a role, and revokes the keys and invitations that the member made here. Needs an admin.',
  })
  memberRemove(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('member', () => String, "An email address, or a service account's name.") member: string,
  ): Promise<Payload> {
    return payload('member', () => changeMember(caller, { project, member, role: null }));
  }

  @Mutation(() => MemberPayload, {
    description: 'Makes a member for a program, named `member`. Needs an admin.',
  })
  serviceAccountCreate(
    @Ctx() { caller }: Context,
    @Input(() => MemberInput) { member: name, ...input }: MemberInput,
  ): Promise<Payload> {
    return payload('member', () => createServiceAccount(caller, { ...input, name }));
  }
}
