'use client';

import { InvitationAcceptDocument } from '@credence/client';
import type { ReactNode } from 'react';

import { pathIn, useAddress } from '../shell/address.ts';
import { client, postAuth } from '../shell/api.ts';
import { useSignIn, useViewer } from '../shell/session.ts';
import { Entry, Form, type Values } from '../ui/form.tsx';
import { Notice } from '../ui/states.tsx';
import { SingleSignOn } from './sign-in.tsx';

const token = (): string => location.hash.slice(1);

async function join({ text }: Values): Promise<void> {
  const password = text('password')!;
  const { email, project } = await client.join({ token: token(), name: text('name'), password });
  await postAuth('sign-in/email', { email, password });
  location.assign(pathIn(project, ''));
}

async function accept(): Promise<void> {
  await client.mutate(InvitationAcceptDocument, { token: token() });
  location.assign('/');
}

const passwordEntry = (
  <Entry
    required
    label="A password of 12 characters or more"
    name="password"
    type="password"
    autoComplete="new-password"
    minLength={12}
  />
);

export function JoinPage(): ReactNode {
  const viewer = useViewer();
  const hasOidc = useSignIn().data?.oidc;
  if (useAddress().query.has('reset'))
    return (
      <Notice title="Choose a new password">
        <Form action="Set my password" onSubmit={join}>
          {passwordEntry}
        </Form>
      </Notice>
    );
  return (
    <Notice title="You are invited">
      {viewer && <Form action={`Accept as ${viewer.user.name}`} onSubmit={accept} />}
      {hasOidc && <SingleSignOn returnTo="/" />}
      {hasOidc === false && (
        <Form action="Make my account" onSubmit={join}>
          <Entry required label="Your name" name="name" autoComplete="name" maxLength={100} />
          {passwordEntry}
        </Form>
      )}
    </Notice>
  );
}
