import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';

import { postAuth } from '../shell/api.ts';
import { useSignIn } from '../shell/session.ts';
import { Entry, Form } from '../ui/form.tsx';
import { Code } from '../ui/layout.tsx';
import { Notice, Problem } from '../ui/states.tsx';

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
      {error && <Problem>{REFUSALS.get(error) ?? 'Signing in did not work. Try again.'}</Problem>}
      {useSignIn().data?.oidc && <SingleSignOn returnTo={location.pathname + location.search} />}
      <Form
        action="Sign in"
        onSubmit={({ text }) =>
          postAuth('sign-in/email', { email: text('email'), password: text('password') }).then(() =>
            location.reload(),
          )
        }
      >
        <Entry required label="Email" name="email" type="email" autoComplete="username" />
        <Entry
          required
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
        />
      </Form>
      <p>With no password, get a sign-in link that works once. In the Credence folder, run:</p>
      <Code>npm run -s credence -- dashboard</Code>
    </Notice>
  );
}
