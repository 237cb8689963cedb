import { usePathname, useRouter } from 'next/navigation';
import type { ReactNode } from 'react';

import { useAwaiting } from '../reviews/awaiting.ts';
import { Badge } from '../ui/badge.tsx';
import { To } from '../ui/links.tsx';
import { pathIn, useAddress } from './address.ts';
import { postAuth } from './api.ts';
import { useMay, useViewer } from './session.ts';

/** Each with the pages that belong to it. The first is its own. */
const SECTIONS = {
  Models: ['', 'model', 'version'],
  Compare: ['compare'],
  Datasets: ['datasets', 'dataset'],
  Runs: ['runs', 'run', 'train', 'import'],
  Reviews: ['reviews', 'review', 'policy'],
  Audit: ['audit'],
  Settings: ['settings'],
};

async function signOut(): Promise<void> {
  await postAuth('sign-out', {});
  location.assign('/');
}

export function Header(): ReactNode {
  const { project } = useAddress();
  const [router, viewer, reviews] = [useRouter(), useViewer(), useMay('review')];
  const here = usePathname().replaceAll('/', '');
  const awaiting = useAwaiting().data?.length ?? 0;
  return (
    <header className="border-b border-line bg-card">
      <div className="mx-auto flex max-w-7xl flex-wrap items-center gap-x-6 px-4">
        <span className="flex h-13 items-center gap-2 text-base font-semibold tracking-tight">
          <img src="/icon.svg" alt="" className="size-5" /> Credence
        </span>
        {viewer && (
          <>
            <nav
              aria-label="Sections"
              className="flex flex-wrap gap-x-4 max-md:order-last max-md:w-full md:gap-x-5"
            >
              {Object.entries(SECTIONS)
                .filter(([title]) => reviews || title !== 'Audit')
                .map(([title, pages]) => (
                  <To
                    key={title}
                    page={pages[0]!}
                    aria-current={pages.includes(here) ? 'page' : undefined}
                    className="flex h-10 items-center gap-1.5 border-b-2 border-transparent text-muted hover:text-ink aria-[current]:border-ink aria-[current]:text-ink md:h-13"
                  >
                    {title}
                    {title === 'Reviews' && awaiting > 0 && <Badge tone="warn">{awaiting}</Badge>}
                  </To>
                ))}
            </nav>
            <div className="ml-auto flex min-w-0 items-center gap-4 text-muted">
              {viewer.memberships.length > 1 && (
                <select
                  aria-label="Project"
                  className="control w-28"
                  value={project}
                  onChange={({ target }) => router.push(pathIn(target.value, ''))}
                >
                  {viewer.memberships.map(({ project: { name } }) => (
                    <option key={name}>{name}</option>
                  ))}
                </select>
              )}
              <span className="max-w-40 truncate max-lg:hidden">{viewer.user.name}</span>
              <button
                type="button"
                className="whitespace-nowrap hover:text-ink"
                onClick={() => void signOut()}
              >
                Sign out
              </button>
            </div>
          </>
        )}
      </div>
    </header>
  );
}
