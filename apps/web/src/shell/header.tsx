'use client';

import { ViewerDocument } from '@credence/client';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';

import { modelsPath, postAuth, useProject, useQuery } from './api.ts';

async function signOut(): Promise<void> {
  await postAuth('sign-out', {});
  location.assign('/');
}

export function Header(): ReactNode {
  const project = useProject();
  const router = useRouter();
  const viewer = useQuery(ViewerDocument, {}).data?.viewer;
  return (
    <header className="border-b border-line bg-card">
      <nav className="mx-auto flex h-14 max-w-6xl items-center gap-5 px-4 text-sm">
        <span className="text-base font-semibold tracking-tight">Credence</span>
        <Link href={modelsPath(project)} className="mr-auto text-muted hover:text-ink">
          Models
        </Link>
        {viewer && viewer.memberships.length > 1 && (
          <select
            aria-label="Project"
            className="card min-w-0 px-2 py-1"
            value={project}
            onChange={({ target }) => router.push(modelsPath(target.value))}
          >
            {viewer.memberships.map(({ project: { name } }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        {viewer && (
          <button
            type="button"
            className="cursor-pointer whitespace-nowrap text-muted hover:text-ink"
            onClick={() => void signOut()}
          >
            Sign out
          </button>
        )}
      </nav>
    </header>
  );
}
