import { useEffect, useId, useState, type ReactNode } from 'react';

import { Form, type Values } from './form.tsx';
import { Code } from './layout.tsx';

/** Something that is shown once, with what to do with it. */
export class Secret {
  readonly text: string;
  readonly use: string;

  constructor(text: string, use: string) {
    this.text = text;
    this.use = use;
  }
}

interface Props {
  /** Of the button that opens it, and by default of the one that submits it. */
  label: string;
  title: string;
  confirm?: string;
  className?: string;
  /** The dialog then closes, unless this returns a `Secret`. */
  onSubmit: (values: Values) => unknown;
  children?: ReactNode;
}

/** A button that asks, in a dialog, before it changes anything. */
export function Action({
  label,
  title,
  confirm = label,
  className = 'button',
  onSubmit,
  children,
}: Props): ReactNode {
  const [dialog, setDialog] = useState<HTMLDialogElement | null>(null);
  const [state, setState] = useState<'closed' | 'open' | Secret>('closed');
  const id = useId();
  useEffect(() => dialog?.showModal(), [dialog]);
  const close = (text: string): ReactNode => (
    <button type="button" className="button" onClick={() => dialog!.close()}>
      {text}
    </button>
  );
  async function submit(values: Values): Promise<void> {
    const made = await onSubmit(values);
    if (made instanceof Secret) setState(made);
    else dialog?.close();
  }
  return (
    <>
      <button type="button" className={className} onClick={() => setState('open')}>
        {label}
      </button>
      {state !== 'closed' && (
        <dialog
          ref={setDialog}
          aria-labelledby={id}
          onClose={() => setState('closed')}
          className="card m-auto w-lg max-w-[calc(100vw-2rem)] space-y-4 p-5 text-left text-sm font-normal whitespace-normal text-ink backdrop:bg-black/50"
        >
          <h2 id={id} className="text-base font-semibold">
            {title}
          </h2>
          {state === 'open' ? (
            <Form action={confirm} onSubmit={submit} others={close('Cancel')}>
              {children}
            </Form>
          ) : (
            <>
              <p>{state.use} It will not be shown again.</p>
              <Code>{state.text}</Code>
              {close('Done')}
            </>
          )}
        </dialog>
      )}
    </>
  );
}
