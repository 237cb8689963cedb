import { badInput } from '@credence/contracts';
import { authorizeUnscoped } from '@credence/registry';
import { Ctx, Mutation, ObjectType, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { MayHave, Takes } from '../graphql/fields.ts';
import { Payload, payload } from '../graphql/payloads.ts';

@ObjectType({ description: 'What `signInLinkCreate` made, or why it did not.' })
class SignInLinkPayload extends Payload {
  @MayHave(() => String, 'It works once, within a day.') url?: string;
}

@Resolver()
export class SignInLinkCreate {
  @Mutation(() => SignInLinkPayload, {
    description:
      'Makes a link that signs a browser in as you. It works once, within a day. A scoped key cannot.',
  })
  signInLinkCreate(
    @Ctx() { caller, auth }: Context,
    @Takes('path', () => String, 'The page to open.', '/')
    path: string,
  ): Promise<SignInLinkPayload> {
    authorizeUnscoped(caller, 'open a session');
    return payload('url', () => {
      if (!/^\/(?![/\\])\S*$/.test(path))
        throw badInput('The path must be a page of the dashboard, such as "/".');
      return auth.signInLink(caller.user.email, path);
    });
  }
}
