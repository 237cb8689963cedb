import {
  InvitationCreateDocument,
  InvitationRevokeDocument,
  InvitationsDocument,
  MemberRemoveDocument,
  MembersDocument,
  MemberUpdateDocument,
  ServiceAccountCreateDocument,
  type MemberFactsFragment,
  type Role,
} from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { change, useQuery } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action, Secret } from '../ui/action.tsx';
import { Badge } from '../ui/badge.tsx';
import { Entry, Select, type Choice, type Values } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { when } from '../ui/text.ts';

const ROLES: Choice[] = [
  ['VIEWER', 'viewer: reads and predicts'],
  ['CONTRIBUTOR', 'contributor: also adds and trains'],
  ['REVIEWER', 'reviewer: also approves and rolls back'],
  ['ADMIN', 'admin: also sets policies and members'],
];

export const RoleField = ({ usual = 'VIEWER' }: { usual?: Role }): ReactNode => (
  <Select label="Role" name="role" of={ROLES} defaultValue={usual} />
);

export const roleOf = ({ text }: Values): Role => text('role') as Role;

export function Members(): ReactNode {
  const { project } = useAddress();
  const [members, isAdmin] = [useQuery(MembersDocument, { project }), useMay('administer')];
  async function invite(values: Values): Promise<Secret> {
    const { url } = await change(InvitationCreateDocument, {
      input: { project, email: values.text('email')!, role: roleOf(values) },
    });
    return new Secret(url!, 'Send them this link yourself.');
  }
  const adding = (
    <>
      <Action
        label="Add a service account"
        title="An account for a program"
        confirm="Add it"
        onSubmit={(values) =>
          change(ServiceAccountCreateDocument, {
            input: { project, member: values.text('name')!, role: roleOf(values) },
          })
        }
      >
        <Entry
          required
          label="Name"
          name="name"
          hint="It acts only through keys, which you make below."
        />
        <RoleField />
      </Action>
      <Action label="Invite" className="button-main" title="Invite someone" onSubmit={invite}>
        <Entry required label="Email" name="email" type="email" />
        <RoleField />
      </Action>
    </>
  );
  const changing = ({ role, user: { handle: member } }: MemberFactsFragment): ReactNode => (
    <div className="flex justify-end gap-2">
      <Action
        label="Change role"
        title={`The role of ${member}`}
        confirm="Save"
        onSubmit={(values) =>
          change(MemberUpdateDocument, {
            input: { project, member, role: roleOf(values) },
          })
        }
      >
        <RoleField usual={role} />
      </Action>
      <Action
        label="Remove"
        title={`Remove ${member}?`}
        onSubmit={() => change(MemberRemoveDocument, { project, member })}
      >
        <p>What they made stays.</p>
      </Action>
    </div>
  );
  return (
    <Card title="Members" actions={isAdmin && adding}>
      <Loaded of={members}>
        {(found) => (
          <Table
            label="Members"
            rows={found.members}
            keyOf={({ user }) => user.handle}
            columns={[
              ['Member', ({ user }) => user.handle],
              ['Name', ({ user }) => (user.isService ? <Badge>service account</Badge> : user.name)],
              ['Role', ({ role }) => role.toLowerCase()],
              isAdmin && ['', changing],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function Invitations(): ReactNode {
  const { project } = useAddress();
  const invitations = useQuery(InvitationsDocument, { project }).data?.invitations ?? [];
  const revoke = ({ email }: { email: string }): ReactNode => (
    <div className="text-right">
      <Action
        label="Revoke"
        title={`Revoke the invitation of ${email}?`}
        onSubmit={() => change(InvitationRevokeDocument, { project, email })}
      />
    </div>
  );
  return (
    invitations.length > 0 && (
      <Card title="Invited">
        <Table
          label="Invitations"
          rows={invitations}
          keyOf={({ email }) => email}
          columns={[
            ['Email', ({ email }) => email],
            ['Role', ({ role }) => role.toLowerCase()],
            ['Expires', ({ expiresAt }) => when(expiresAt)],
            ['', revoke],
          ]}
        />
      </Card>
    )
  );
}
