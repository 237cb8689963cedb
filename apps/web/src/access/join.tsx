'use client';

import { InvitationAcceptDocument, ViewerDocument } from '@credence/client';
import type { ReactNode } from 'react';

import { client, modelsPath, postAuth, useHasOidc, useQuery } from '../shell/api.ts';
import { Notice } from '../shell/notice.tsx';
import { Entry, Form } from './form.tsx';
import { SingleSignOn } from './sign-in.tsx';

const token = (): string => location.hash.slice(1);

async function join({ name, password }: Record<string, string>): Promise<void> {
  const { email, project } = await client.join({ token: token(), name, password });
  await postAuth('sign-in/email', { email, password });
  location.assign(modelsPath(project));
}

async function accept(): Promise<void> {
  await client.mutate(InvitationAcceptDocument, { token: token() });
  location.assign('/');
}

export function JoinPage(): ReactNode {
  const viewer = useQuery(ViewerDocument, {}).data?.viewer;
  const hasOidc = useHasOidc();
  return (
    <Notice title="You are invited">
      {viewer && <Form action={`Accept as ${viewer.user.name}`} onSubmit={accept} />}
      {hasOidc && <SingleSignOn returnTo="/" />}
      {hasOidc === false && (
        <Form action="Make my account" onSubmit={join}>
          <Entry label="Your name" name="name" autoComplete="name" maxLength={100} />
          <Entry
            label="A password of 12 characters or more"
            name="password"
            type="password"
            autoComplete="new-password"
            minLength={12}
          />
        </Form>
      )}
    </Notice>
  );
}
