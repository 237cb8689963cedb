import type { ApiError } from '@credence/client';
import type { ReactNode } from 'react';

import { SignIn } from '../access/sign-in.tsx';
import { Notice } from './notice.tsx';

/** What a page shows until it has its data. */
export function Pending({ error }: { error: ApiError | undefined }): ReactNode {
  if (!error) return <output className="text-sm text-muted">Loading…</output>;
  if (error.code !== 'UNAUTHENTICATED')
    return <Notice title="This page cannot be shown">{error.message}</Notice>;
  return <SignIn />;
}
