'use client';

import { useState, type ComponentProps, type ReactNode } from 'react';

export function Entry({ label, ...input }: { label: string } & ComponentProps<'input'>): ReactNode {
  return (
    <label className="block text-ink">
      {label}
      <input required className="card mt-1 block w-full px-2 py-1.5" {...input} />
    </label>
  );
}

interface FormProps {
  action: string;
  onSubmit: (values: Record<string, string>) => Promise<void>;
  children?: ReactNode;
}

/** Shows why a submission failed, and keeps what was typed. */
export function Form({ action, onSubmit, children }: FormProps): ReactNode {
  const [{ busy, error }, setState] = useState<{ busy?: true; error?: string }>({});
  return (
    <form
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        setState({ busy: true });
        onSubmit(
          Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>,
        ).catch(({ message }: Error) => setState({ error: message }));
      }}
    >
      {children}
      {error && (
        <p role="alert" className="font-medium text-ink">
          {error}
        </p>
      )}
      <button type="submit" className="button" disabled={busy}>
        {action}
      </button>
    </form>
  );
}
