import {
  ApiKeyCreateDocument,
  ApiKeyRevokeDocument,
  ApiKeysDocument,
  MembersDocument,
  type KeyFactsFragment,
} from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { change, useQuery } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action, Secret } from '../ui/action.tsx';
import { Badge } from '../ui/badge.tsx';
import { Entry, Select, type Values } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { when } from '../ui/text.ts';
import { RoleField, roleOf } from './members.tsx';

export function Keys(): ReactNode {
  const { project } = useAddress();
  const [keys, isAdmin] = [useQuery(ApiKeysDocument, { project }), useMay('administer')];
  const services =
    useQuery(MembersDocument, { project }).data?.members.flatMap(({ user }) =>
      isAdmin && user.isService ? user.handle : [],
    ) ?? [];
  async function create(values: Values): Promise<Secret> {
    const { text, number } = values;
    const { secret } = await change(ApiKeyCreateDocument, {
      input: {
        project,
        name: text('name')!,
        role: roleOf(values),
        days: number('days'),
        serviceAccount: text('for'),
      },
    });
    return new Secret(secret!, 'Give it to the program as CREDENCE_API_KEY.');
  }
  const revoke = ({ id, name, revokedAt }: KeyFactsFragment): ReactNode => (
    <div className="text-right">
      {revokedAt ? (
        <Badge>revoked</Badge>
      ) : (
        <Action
          label="Revoke"
          title={`Revoke “${name}”?`}
          onSubmit={() => change(ApiKeyRevokeDocument, { project, id })}
        >
          <p>Whatever uses it stops working at once.</p>
        </Action>
      )}
    </div>
  );
  return (
    <Card
      title="API keys"
      hint="Only a key's hash is stored."
      actions={
        <Action label="Make a key" title="A key for this project" onSubmit={create}>
          <Entry required label="Name" name="name" hint="What will use it." />
          {services.length > 0 && (
            <Select label="Acts as" name="for" of={[['', 'you'], ...services]} />
          )}
          <RoleField />
          <Entry
            required
            label="Days until it expires"
            name="days"
            type="number"
            min={1}
            defaultValue={90}
          />
        </Action>
      }
    >
      <Loaded of={keys}>
        {({ apiKeys }) => (
          <Table
            label="API keys"
            rows={apiKeys}
            keyOf={({ id }) => id}
            empty="You have none. Make one for each program."
            columns={[
              ['Key', ({ name }) => name],
              ['Acts as', ({ user }) => user.handle],
              ['At most', ({ role }) => role?.toLowerCase() ?? 'all that they may, anywhere'],
              ['Last used', ({ usedAt }) => (usedAt ? when(usedAt) : 'never')],
              ['Expires', ({ expiresAt }) => (expiresAt ? when(expiresAt) : 'never')],
              ['', revoke],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
