'use client';

import { usePathname, useRouter } from 'next/navigation';
import { useEffect, type ReactNode } from 'react';

import { SignIn } from '../access/sign-in.tsx';
import { Notice } from '../ui/states.tsx';
import { pathIn, useAddress } from './address.ts';
import { Header } from './header.tsx';
import { useSignIn, useViewer } from './session.ts';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { project, query } = useAddress();
  const { data, error } = useSignIn();
  const [path, router, viewer] = [usePathname(), useRouter(), useViewer()];
  const own = viewer?.memberships.map((each) => each.project.name) ?? [];
  const instead =
    path === '/' && !query.has('project') && !own.includes(project) ? own[0] : undefined;
  useEffect(() => {
    if (instead) router.replace(pathIn(instead, ''));
  }, [instead, router]);

  const open = data?.signedIn === true || path.startsWith('/join');
  return (
    <>
      <a href="#main" className="button sr-only focus:not-sr-only focus:absolute">
        Skip to the content
      </a>
      <Header />
      <main id="main" key={project} className="mx-auto max-w-7xl space-y-5 px-4 py-6">
        {open ? children : data && <SignIn />}
        {!open && !data && error && (
          <Notice title="Credence does not answer">
            Check that it is running, and reload this page.
          </Notice>
        )}
      </main>
    </>
  );
}
