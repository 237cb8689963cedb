import {
  WebhookCreateDocument,
  WebhookDeleteDocument,
  WebhooksDocument,
  type WebhooksQuery,
} from '@credence/client';
import type { ReactNode } from 'react';

import { useGlossary } from '../runs/choices.ts';
import { useAddress } from '../shell/address.ts';
import { change, useQuery } from '../shell/api.ts';
import { Action, Secret } from '../ui/action.tsx';
import { Badge } from '../ui/badge.tsx';
import { Check, Checks, Entry, type Values } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Prose, Table } from '../ui/table.tsx';
import { when } from '../ui/text.ts';

function lastDelivery({ deliveries: [last] }: WebhooksQuery['webhooks'][number]): ReactNode {
  if (!last) return <span className="text-muted">none yet</span>;
  if (last.deliveredAt)
    return (
      <>
        <Badge tone="good">delivered</Badge> {when(last.deliveredAt)}
      </>
    );
  return last.error ? (
    <Prose>
      <Badge tone="bad">failing</Badge> {last.error}
    </Prose>
  ) : (
    <Badge>on its way</Badge>
  );
}

export function Webhooks(): ReactNode {
  const { project } = useAddress();
  const [webhooks, { actions }] = [useQuery(WebhooksDocument, { project }), useGlossary()];
  async function create({ text, all }: Values): Promise<Secret> {
    const { secret } = await change(WebhookCreateDocument, {
      input: {
        project,
        url: text('url')!,
        actions: all('on'),
        allowPrivate: text('private') !== undefined,
      },
    });
    return new Secret(secret!, 'Each delivery is signed with this secret.');
  }
  const remove = ({ id, url }: { id: string; url: string }): ReactNode => (
    <div className="text-right">
      <Action
        label="Remove"
        title="Remove this webhook?"
        onSubmit={() => change(WebhookDeleteDocument, { project, id })}
      >
        <p className="wrap-anywhere">{url}</p>
      </Action>
    </div>
  );
  return (
    <Card
      title="Webhooks"
      actions={
        <Action
          label="Add a webhook"
          title="Tell another system"
          confirm="Add it"
          onSubmit={create}
        >
          <Entry required label="URL" name="url" type="url" />
          <Checks
            label="Events"
            hint="With none ticked, it is told of all."
            name="on"
            of={actions}
          />
          <Check label="It may be a private or loopback address" name="private" />
        </Action>
      }
    >
      <Loaded of={webhooks}>
        {(found) => (
          <Table
            label="Webhooks"
            rows={found.webhooks}
            keyOf={({ id }) => id}
            empty="There are none. Add one to hear of alias moves, requests and alerts."
            columns={[
              ['URL', ({ url }) => <Prose>{url}</Prose>],
              ['Events', (each) => <Prose>{each.actions.join(', ') || 'all'}</Prose>],
              ['Last delivery', lastDelivery],
              ['', remove],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
