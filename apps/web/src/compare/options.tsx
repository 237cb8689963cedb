import type { ReactNode } from 'react';

import { Card } from '../ui/layout.tsx';
import { VersionLink } from '../ui/links.tsx';
import { Table, type Column } from '../ui/table.tsx';
import { setting } from '../ui/text.ts';
import { referencesOf, type Overview } from './address.ts';

export function Options({ of: { options, entries } }: { of: Overview }): ReactNode {
  const columns = referencesOf(entries).map((version, i): Column<Overview['options'][number]> => [
    <VersionLink key={version} to={version} />,
    ({ values }) => setting(values[i]) || '–',
  ]);
  return (
    <Card title="Options that differ">
      <Table
        label="Options that differ"
        rows={options}
        columns={[['Option', ({ name }) => name], ...columns]}
        empty="They were all made in the same way."
      />
    </Card>
  );
}
