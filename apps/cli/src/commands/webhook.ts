import { WebhookCreateDocument, WebhookDeleteDocument, WebhooksDocument } from '@credence/client';
import { plural } from '@credence/contracts';

import { connect } from '../connect.ts';
import { commandGroup, inProject, repeatable, type CommonOptions } from '../options.ts';
import { print, table, when } from '../terminal/output.ts';

const add = inProject('add', 'post audit events to a URL, and print the secret that signs them')
  .argument('<url>')
  .addOption(repeatable('--on <action>', 'such as alias.move; with none, every action'))
  .option('--allow-private', 'let it be a private or loopback address')
  .action(async (url: string, options: CommonOptions & { on: string[]; allowPrivate?: true }) => {
    const { project, on: actions, allowPrivate } = options;
    const made = await connect().mutate(WebhookCreateDocument, {
      input: { project, url, actions, allowPrivate },
    });
    console.error(`Added webhook ${made.webhook!.id}. Its secret is not shown again.`);
    print(options, { ...made.webhook, secret: made.secret }, () => made.secret!);
  });

const list = inProject('list', 'list the webhooks, with their newest deliveries').action(
  async (options: CommonOptions) => {
    const { webhooks } = await connect().request(WebhooksDocument, { project: options.project });
    print(
      options,
      webhooks,
      () =>
        table(
          webhooks.flatMap(({ id, url, actions, deliveries }) => [
            [`${id}   ${url}   ${actions.join(', ') || 'every action'}`],
            ...deliveries.map(({ createdAt, event, deliveredAt, attempts, error }) => [
              `  ${when(createdAt)}`,
              event.action,
              deliveredAt ? 'delivered' : `not delivered after ${plural(attempts, 'attempt')}`,
              error ?? '',
            ]),
          ]),
        ) || 'There are none.',
    );
  },
);

const remove = inProject('remove', 'stop a webhook')
  .argument('<id>')
  .action(async (id: string, options: CommonOptions) => {
    await connect().mutate(WebhookDeleteDocument, { project: options.project, id });
    print(options, { deleted: id }, () => `Removed ${id}.`);
  });

export const webhook = commandGroup('webhook', 'tell other programs what happens', [
  add,
  list,
  remove,
]);
