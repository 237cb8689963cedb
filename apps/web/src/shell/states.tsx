import type { ApiError } from '@credence/client';
import type { ReactNode } from 'react';

export function Notice({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="card mx-auto mt-10 max-w-xl p-6">
      <h1 className="text-lg font-semibold">{title}</h1>
      <div className="mt-2 space-y-3 text-sm break-words text-muted">{children}</div>
    </section>
  );
}

export function Command({ children }: { children: string }): ReactNode {
  return (
    <pre className="rounded bg-page p-3 font-mono text-xs whitespace-pre-wrap text-ink">
      {children}
    </pre>
  );
}

/** What a page shows until it has its data. */
export function Pending({ error }: { error: ApiError | undefined }): ReactNode {
  if (!error) return <output className="text-sm text-muted">Loading…</output>;
  if (error.code !== 'UNAUTHENTICATED')
    return <Notice title="This page cannot be shown">{error.message}</Notice>;
  return (
    <Notice title="Sign in">
      <p>A sign-in link works once. For a new one, run this in the Credence folder:</p>
      <Command>npm run -s credence -- dashboard</Command>
    </Notice>
  );
}
