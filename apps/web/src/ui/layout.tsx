import { useId, type ReactNode } from 'react';

interface Titled {
  title: ReactNode;
  hint?: ReactNode;
  actions?: ReactNode;
}

export function Heading({ title, hint, actions }: Titled): ReactNode {
  return (
    <div className="flex flex-wrap items-start justify-between gap-3">
      <div className="min-w-0">
        <h1 className="flex flex-wrap items-center gap-x-3 gap-y-1 text-2xl font-semibold tracking-tight wrap-anywhere">
          {title}
        </h1>
        {hint && <p className="mt-1 text-muted">{hint}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

/** A table in it reaches its edges. */
export function Card({
  title,
  hint,
  actions,
  children,
}: Titled & { children?: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={id}
      className="card min-w-0 space-y-3 p-4 has-[>.table-frame:last-child]:pb-0"
    >
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div className="min-w-0 flex-[1_1_16rem]">
          <h2 id={id} className="text-base font-semibold">
            {title}
          </h2>
          {hint && <p className="max-w-3xl text-muted">{hint}</p>}
        </div>
        {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export const Columns = ({ children }: { children: ReactNode }): ReactNode => (
  <div className="grid gap-5 lg:auto-cols-fr lg:grid-flow-col">{children}</div>
);

/** Leaves out a fact that there is not. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-5 gap-y-1.5">
      {Object.entries(of).map(
        ([name, value]) =>
          (value || value === 0) && (
            <div key={name} className="contents">
              <dt className="text-muted">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export const Code = ({ children }: { children: string }): ReactNode => (
  <pre className="rounded bg-page p-3 font-mono text-xs wrap-anywhere whitespace-pre-wrap text-ink">
    {children}
  </pre>
);
