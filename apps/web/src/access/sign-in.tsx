'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';

import { postAuth, useHasOidc } from '../shell/api.ts';
import { Command, Notice } from '../shell/notice.tsx';
import { Entry, Form } from './form.tsx';

/** The server sends a code, and never words, so that no link can put its own on this page. */
const REFUSALS = new Map([
  ['not_invited', 'Your address has no invitation. Ask an admin for one.'],
  ['email_not_verified', 'Your provider has not verified your address.'],
  [
    'account_not_linked',
    'Your address has an account that was not made by single sign-on. Use its password or key.',
  ],
  ['INVALID_TOKEN', 'That link has been used, or has expired.'],
]);

export function SingleSignOn({ returnTo }: { returnTo: string }): ReactNode {
  const start = async (): Promise<void> => {
    const { url } = await postAuth('sign-in/social', { provider: 'oidc', callbackURL: returnTo });
    location.assign(url!);
  };
  return <Form action="Use single sign-on" onSubmit={start} />;
}

export function SignIn(): ReactNode {
  const error = useSearchParams().get('error');
  return (
    <Notice title="Sign in">
      {error && (
        <p role="alert" className="font-medium text-ink">
          {REFUSALS.get(error) ?? 'Signing in did not work. Try again.'}
        </p>
      )}
      {useHasOidc() && <SingleSignOn returnTo={location.pathname + location.search} />}
      <Form
        action="Sign in"
        onSubmit={(values) => postAuth('sign-in/email', values).then(() => location.reload())}
      >
        <Entry label="Email" name="email" type="email" autoComplete="username" />
        <Entry label="Password" name="password" type="password" autoComplete="current-password" />
      </Form>
      <p>With no password, get a sign-in link that works once. In the Credence folder, run:</p>
      <Command>npm run -s credence -- dashboard</Command>
    </Notice>
  );
}
