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
