import { useId, useState, type ComponentProps, type ReactNode } from 'react';

import { Problem } from './states.tsx';

/** A form's fields. An empty one is undefined, so that the server's default holds. */
export interface Values {
  text: (name: string) => string | undefined;
  number: (name: string) => number | undefined;
  all: (name: string) => string[];
  /** The filled fields whose names start so, by the rest of their names. */
  under: (prefix: string) => Record<string, string>;
}

function valuesOf(data: FormData): Values {
  const text = (name: string): string | undefined => (data.get(name) as string | null) || undefined;
  return {
    text,
    number: (name) => (text(name) === undefined ? undefined : Number(text(name))),
    all: (name) => data.getAll(name) as string[],
    under: (prefix) =>
      Object.fromEntries(
        [...data].flatMap(([name, value]) =>
          name.startsWith(prefix) && value ? [[name.slice(prefix.length), value as string]] : [],
        ),
      ),
  };
}

interface FormProps {
  action: string;
  onSubmit: (values: Values) => unknown;
  /** Beside the button. */
  others?: ReactNode;
  children?: ReactNode;
}

/** Shows why a submission failed, and keeps what was typed. */
export function Form({ action, onSubmit, others, children }: FormProps): ReactNode {
  const [{ busy, error }, setState] = useState<{ busy?: true; error?: string }>({});
  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        setState({ busy: true });
        const values = valuesOf(new FormData(event.currentTarget));
        Promise.try(onSubmit, values).then(
          () => setState({}),
          ({ message }: Error) => setState({ error: message }),
        );
      }}
    >
      {children}
      {error && <Problem>{error}</Problem>}
      <div className="flex flex-wrap items-center gap-2">
        <button type="submit" className="button-main" disabled={busy} aria-busy={busy}>
          {action}
        </button>
        {others}
      </div>
    </form>
  );
}

interface Labelled {
  label: string;
  hint?: ReactNode;
}

function Field({
  label,
  hint,
  children,
}: Labelled & { children: (props: object) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0 space-y-1">
      <label htmlFor={id} className="block font-medium text-ink">
        {label}
      </label>
      {children({
        id,
        className: 'control block w-full',
        'aria-describedby': hint ? `${id}-hint` : undefined,
      })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export const Entry = ({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactNode => (
  <Field label={label} hint={hint}>
    {(own) => <input step={input.type === 'number' ? 'any' : undefined} {...own} {...input} />}
  </Field>
);

export const Writing = ({
  label,
  hint,
  ...area
}: Labelled & ComponentProps<'textarea'>): ReactNode => (
  <Field label={label} hint={hint}>
    {(own) => <textarea rows={3} {...own} {...area} />}
  </Field>
);

export type Choice = string | [value: string, text: string];

const optionsOf = (choices: readonly Choice[]): ReactNode =>
  choices.map((each) => {
    const [value, text] = typeof each === 'string' ? [each, each] : each;
    return (
      <option key={value} value={value}>
        {text}
      </option>
    );
  });

export const Select = ({
  label,
  hint,
  of,
  ...select
}: Labelled & { of: readonly Choice[] } & ComponentProps<'select'>): ReactNode => (
  <Field label={label} hint={hint}>
    {(own) => (
      <select {...own} {...select}>
        {optionsOf(of)}
      </select>
    )}
  </Field>
);

/** Outside a form, with its label beside it. */
export function Picker({
  label,
  of,
  value,
  onPick,
}: {
  label: string;
  of: readonly Choice[];
  value: string;
  onPick: (value: string) => void;
}): ReactNode {
  const id = useId();
  return (
    <span className="flex max-w-full items-center gap-2">
      <label htmlFor={id} className="whitespace-nowrap text-muted">
        {label}
      </label>
      <select
        id={id}
        className="control"
        value={value}
        onChange={({ target }) => onPick(target.value)}
      >
        {optionsOf(of)}
      </select>
    </span>
  );
}

export const Check = ({
  label,
  ...input
}: { label: string } & ComponentProps<'input'>): ReactNode => (
  <label className="flex min-h-6 items-center gap-2 wrap-anywhere">
    <input type="checkbox" className="size-4 shrink-0" {...input} /> {label}
  </label>
);

export function Checks({
  label,
  hint,
  name,
  of,
  ticked = [],
}: Labelled & { name: string; of: readonly string[]; ticked?: string[] }): ReactNode {
  return (
    of.length > 0 && (
      <fieldset className="min-w-0">
        <legend className="font-medium">{label}</legend>
        {hint && <p className="text-xs text-muted">{hint}</p>}
        <div className="mt-1 flex max-h-44 flex-wrap gap-x-5 gap-y-1 overflow-y-auto p-1">
          {of.map((value) => (
            <Check
              key={value}
              label={value}
              name={name}
              value={value}
              defaultChecked={ticked.includes(value)}
            />
          ))}
        </div>
      </fieldset>
    )
  );
}

export const Fields = ({ children }: { children: ReactNode }): ReactNode => (
  <div className="tiles-15 gap-4">{children}</div>
);

export const Folded = ({ title, children }: { title: string; children: ReactNode }): ReactNode => (
  <details>
    <summary className="font-medium">{title}</summary>
    <div className="mt-3 space-y-4">{children}</div>
  </details>
);
