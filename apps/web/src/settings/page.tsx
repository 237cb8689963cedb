'use client';

import { ProjectCreateDocument } from '@credence/client';
import type { ReactNode } from 'react';

import { pathIn, useAddress } from '../shell/address.ts';
import { client } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
import { Entry, type Values } from '../ui/form.tsx';
import { Heading } from '../ui/layout.tsx';
import { Keys } from './keys.tsx';
import { Invitations, Members } from './members.tsx';
import { Webhooks } from './webhooks.tsx';

async function createProject({ text }: Values): Promise<void> {
  await client.mutate(ProjectCreateDocument, { name: text('name')! });
  location.assign(pathIn(text('name')!, ''));
}

export function SettingsPage(): ReactNode {
  const isAdmin = useMay('administer');
  const actions = (
    <>
      <a href="/explorer" className="button">
        API explorer
      </a>
      {isAdmin && (
        <Action
          label="New project"
          title="Make a project"
          confirm="Make it"
          onSubmit={createProject}
        >
          <Entry
            required
            label="Name"
            name="name"
            hint="Only an operator, such as the first admin, may."
          />
        </Action>
      )}
    </>
  );
  return (
    <>
      <Heading
        title="Settings"
        hint={`Of the project ${useAddress().project}.`}
        actions={actions}
      />
      <Members />
      {isAdmin && <Invitations />}
      <Keys />
      {isAdmin && <Webhooks />}
    </>
  );
}
