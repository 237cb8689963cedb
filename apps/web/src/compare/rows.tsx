import { rowNoun } from '@credence/client';
import type { ReactNode } from 'react';

import { DatasetLink } from '../ui/links.tsx';
import { plural } from '../ui/text.ts';
import type { Overview } from './address.ts';

export function Rows({ of: { rows, split, task, dataset } }: { of: Overview }): ReactNode {
  return (
    <>
      On{' '}
      {split === 'test'
        ? plural(rows, `test ${rowNoun(task)}`)
        : `${plural(rows, rowNoun(task))}, from every split,`}{' '}
      of {dataset ? <DatasetLink to={dataset.reference} /> : 'the reported predictions'}
    </>
  );
}
