import type { ReactNode } from 'react';

import { when } from './text.ts';

export const Remark = ({
  by,
  at,
  children,
}: {
  by: ReactNode;
  at: string;
  children: ReactNode;
}): ReactNode => (
  <div className="border-l-2 border-line pl-3">
    <p className="text-xs text-muted">
      {by}, {when(at)}
    </p>
    <p className="whitespace-pre-line">{children}</p>
  </div>
);
