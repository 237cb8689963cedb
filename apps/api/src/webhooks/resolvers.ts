import {
  createWebhook,
  deleteWebhook,
  listWebhooks,
  recentDeliveries,
  type Row,
} from '@credence/registry';
import {
  Ctx,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
  Root,
} from 'type-graphql';

import { AuditEvent } from '../audit/events.ts';
import { ProjectArg, ProjectInput, Stored } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Has, Input, MayHave, Takes } from '../graphql/fields.ts';
import { DeletedPayload, Payload, payload, payloadWith } from '../graphql/payloads.ts';

@ObjectType({
  description: 'The sending of one event. Its id is the `webhook-id` of every attempt.',
})
class Delivery extends Stored {
  @Has(() => AuditEvent, 'What is sent.') event!: object;
  @Has(() => Int, 'So far.') attempts!: number;
  @MayHave(() => String, 'Why the last attempt failed.') error!: string | null;
  @MayHave(() => GraphQLISODateTime, 'Null until one succeeds.') deliveredAt!: Date | null;
}

@ObjectType({ description: 'A URL to which audit events are posted.' })
class Webhook extends Stored {
  @Has(() => String, 'Where they go.') url!: string;
  @Has(() => [String], 'Which go there. Empty means all.') actions!: string[];
  @Has(() => Boolean, 'Whether it may be a private or loopback address.') allowPrivate!: boolean;
  @Has(() => [Delivery], 'The newest 20.')
  deliveries(@Root() webhook: Row.Webhook, @Ctx() { caller }: Context): Promise<Row.Delivery[]> {
    return recentDeliveries(caller, webhook);
  }
}

@InputType({ description: 'A webhook to make.' })
class WebhookCreateInput extends ProjectInput {
  @Has(() => String, 'An http or https URL.') url!: string;
  @Has(() => [String], 'Such as `alias.move`. Empty means all.', []) actions!: string[];
  @Has(() => Boolean, 'Lets it be a private or loopback address.', false) allowPrivate!: boolean;
}

@ObjectType({ description: 'A new webhook.' })
class WebhookCreatePayload extends Payload {
  @MayHave(() => Webhook, 'What was made.') webhook?: Webhook;
  @MayHave(() => String, 'Checks its signatures. It is not shown again.') secret?: string;
}

@Resolver()
export class WebhookResolver {
  @Query(() => [Webhook], { description: "A project's webhooks. Needs an admin." })
  webhooks(@Ctx() { caller }: Context, @ProjectArg() project: string): Promise<Row.Webhook[]> {
    return listWebhooks(caller, project);
  }

  @Mutation(() => WebhookCreatePayload, {
    description: 'Starts to post events to a URL. Needs an admin.',
  })
  webhookCreate(
    @Ctx() { caller }: Context,
    @Input(() => WebhookCreateInput) input: WebhookCreateInput,
  ): Promise<Payload> {
    return payloadWith(async () => {
      const webhook = await createWebhook(caller, input);
      return { webhook, secret: webhook.secret };
    });
  }

  @Mutation(() => DeletedPayload, {
    description: 'Stops a webhook and its retries. Needs an admin.',
  })
  webhookDelete(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('id', () => ID, "The webhook's.") id: string,
  ): Promise<Payload> {
    return payload('deleted', () => deleteWebhook(caller, project, id));
  }
}
