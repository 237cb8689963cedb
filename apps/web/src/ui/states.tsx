import type { ReactNode } from 'react';

import type { Query } from '../shell/api.ts';

export function Notice({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="card mx-auto mt-10 max-w-lg p-6">
      <h1 className="text-lg font-semibold">{title}</h1>
      <div className="mt-2 space-y-3 text-muted">{children}</div>
    </section>
  );
}

export const Problem = ({ children }: { children: ReactNode }): ReactNode => (
  <p
    role="alert"
    className="rounded-md border border-bad/30 bg-bad/8 px-3 py-2 whitespace-pre-line text-ink"
  >
    {children}
  </p>
);

export const Warnings = ({ of }: { of: string[] }): ReactNode =>
  of.map((warning) => (
    <p key={warning} className="rounded-md border border-warn/30 bg-warn/8 px-3 py-2">
      {warning}
    </p>
  ));

export const Waiting = ({
  children = 'Loading…',
}: {
  children?: string | undefined;
}): ReactNode => (
  <output aria-busy className="block py-2 text-muted">
    {children}
  </output>
);

const WAYS_OUT: Record<string, string> = {
  UNAUTHENTICATED: 'Your session has ended. Reload the page to sign in.',
  UNREACHABLE: 'Credence does not answer. Check that it is running, and reload the page.',
};

interface Props<Data> {
  of: Query<Data>;
  waiting?: string;
  children: (data: Data) => ReactNode;
}

/** A query's data, or why there is none. Data that could not be refreshed is shown under the reason. */
export function Loaded<Data>({ of: { data, error }, waiting, children }: Props<Data>): ReactNode {
  return (
    <>
      {error && <Problem>{WAYS_OUT[error.code] ?? error.message}</Problem>}
      {data === undefined ? !error && <Waiting>{waiting}</Waiting> : children(data)}
    </>
  );
}
