import { createReset } from '@credence/registry';
import { Ctx, GraphQLISODateTime, Mutation, ObjectType, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { MayHave, Takes } from '../graphql/fields.ts';
import { Payload, payloadWith } from '../graphql/payloads.ts';

@ObjectType({ description: 'A new reset, which works once. Its token is not shown again.' })
class ResetCreatePayload extends Payload {
  @MayHave(() => String, 'For `credence user accept`, which gives a key.') token?: string;
  @MayHave(() => String, 'For a browser, to choose a password.') url?: string;
  @MayHave(() => GraphQLISODateTime, 'A day after it was made.') expiresAt?: Date;
}

@Resolver()
export class ResetCreate {
  @Mutation(() => ResetCreatePayload, {
    description: 'Lets a person who has lost their password or key back in. Needs an operator.',
  })
  resetCreate(
    @Ctx() { caller, auth }: Context,
    @Takes('email', () => String, 'Nothing is sent to it.') email: string,
  ): Promise<ResetCreatePayload> {
    return payloadWith(async () => {
      const made = await createReset(caller, email);
      return { ...made, url: auth.joinLink(made.token, true) };
    });
  }
}
