import { createKey, listKeys, revokeKey, Role, type Row } from '@credence/registry';
import {
  Ctx,
  FieldResolver,
  Float,
  ID,
  InputType,
  Mutation,
  ObjectType,
  Query,
  Resolver,
  Root,
} from 'type-graphql';

import { ProjectArg, ProjectInput } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Has, Input, MayHave, Takes } from '../graphql/fields.ts';
import { Payload, payload, payloadOf, payloadWith } from '../graphql/payloads.ts';
import { ApiKey, User } from './types.ts';

@InputType({ description: 'By default, a key of your own that works in one project for 90 days.' })
class ApiKeyCreateInput extends ProjectInput {
  @Has(() => String, 'What it is for.') name!: string;
  @Has(() => Float, 'Until it expires.', 90) days!: number;
  @MayHave(() => Role, "The most that it may do. By default, its user's role.") role?: Role | null;
  @MayHave(() => String, 'The one that it acts as. Needs an admin.') serviceAccount?: string | null;
  @Has(
    () => Boolean,
    'Lets it do all that you may, in every project, and make keys and sessions.',
    false,
  )
  unscoped!: boolean;
}

@ObjectType({ description: 'A new key.' })
class ApiKeyCreatePayload extends Payload {
  @MayHave(() => ApiKey, 'What was made.') key?: ApiKey;
  @MayHave(() => String, 'For `Authorization: Bearer`. It is not shown again.') secret?: string;
}

const ApiKeyPayload = payloadOf('ApiKey', 'key', () => ApiKey);

@Resolver(() => ApiKey)
export class ApiKeyResolver {
  @Query(() => [ApiKey], {
    description: 'Your own, and for an admin all that are scoped to the project.',
  })
  apiKeys(@Ctx() { caller }: Context, @ProjectArg() project: string): Promise<Row.ApiKey[]> {
    return listKeys(caller, project);
  }

  @Mutation(() => ApiKeyCreatePayload, {
    description: 'Makes a key. Needs a session or an unscoped key.',
  })
  apiKeyCreate(
    @Ctx() { caller }: Context,
    @Input(() => ApiKeyCreateInput) input: ApiKeyCreateInput,
  ): Promise<Payload> {
    return payloadWith(() => createKey(caller, input));
  }

  @Mutation(() => ApiKeyPayload, { description: 'Stops one of `apiKeys` from working, at once.' })
  apiKeyRevoke(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('id', () => ID, "The key's.") id: string,
  ): Promise<Payload> {
    return payload('key', () => revokeKey(caller, project, id));
  }

  @FieldResolver(() => User, { description: 'Whom it acts as.' })
  user(@Root() key: Row.ApiKey, @Ctx() { loaders }: Context): Promise<Row.User> {
    return loaders.user.load(key.userId);
  }

  @FieldResolver(() => User, { description: 'In reviews, it counts as this person too.' })
  createdBy(@Root() key: Row.ApiKey, @Ctx() { loaders }: Context): Promise<Row.User> {
    return loaders.user.load(key.createdById);
  }
}
