import {
  acceptInvitation,
  invite,
  listInvitations,
  revokeInvitation,
  Role,
  type Row,
} from '@credence/registry';
import { Ctx, InputType, Mutation, ObjectType, Query, Resolver } from 'type-graphql';

import { ProjectArg, ProjectInput } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Has, Input, MayHave, Takes } from '../graphql/fields.ts';
import { Payload, payload, payloadOf, payloadWith } from '../graphql/payloads.ts';
import { MemberPayload } from './members.ts';
import { Invitation } from './types.ts';

@InputType({ description: 'Whom to invite.' })
class InvitationCreateInput extends ProjectInput {
  @Has(() => String, 'Nothing is sent to it.') email!: string;
  @Has(() => Role, 'What they will be.') role!: Role;
}

@ObjectType({ description: 'A new invitation. Its token is not shown again.' })
class InvitationCreatePayload extends Payload {
  @MayHave(() => Invitation, 'What was made.') invitation?: Invitation;
  @MayHave(() => String, 'For `credence user accept`.') token?: string;
  @MayHave(() => String, 'For a browser.') url?: string;
}

const InvitationPayload = payloadOf('Invitation', 'invitation', () => Invitation);

@Resolver()
export class InvitationResolver {
  @Query(() => [Invitation], { description: 'Those that can still be accepted. Needs an admin.' })
  invitations(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
  ): Promise<Row.Invitation[]> {
    return listInvitations(caller, project);
  }

  @Mutation(() => InvitationCreatePayload, {
    description: 'Offers a role to a person. Needs an admin.',
  })
  invitationCreate(
    @Ctx() { caller, auth }: Context,
    @Input(() => InvitationCreateInput) input: InvitationCreateInput,
  ): Promise<Payload> {
    return payloadWith(async () => {
      const made = await invite(caller, input);
      return { ...made, url: auth.joinLink(made.token) };
    });
  }

  @Mutation(() => InvitationPayload, { description: 'Takes an invitation back. Needs an admin.' })
  invitationRevoke(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('email', () => String, 'Whom it was for.') email: string,
  ): Promise<Payload> {
    return payload('invitation', () => revokeInvitation(caller, project, email));
  }

  @Mutation(() => MemberPayload, {
    description:
      'Takes up an invitation to your address. With no account yet, use `POST /auth/join`.',
  })
  invitationAccept(
    @Ctx() { caller }: Context,
    @Takes('token', () => String, "The invitation's.") token: string,
  ): Promise<Payload> {
    return payload('member', () => acceptInvitation(caller, token));
  }
}
