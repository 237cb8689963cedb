'use client';

import { DatasetListDocument } from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { usePages } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Badge } from '../ui/badge.tsx';
import { Card, Heading } from '../ui/layout.tsx';
import { DatasetLink } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { More, Table } from '../ui/table.tsx';
import { count, plural, size, taskName, when } from '../ui/text.ts';
import { AddDataset } from './add.tsx';

export function DatasetsPage(): ReactNode {
  const datasets = usePages(DatasetListDocument, { project: useAddress().project, first: 50 });
  const mayWrite = useMay('write');
  return (
    <>
      <Heading
        title="Datasets"
        hint="A version never changes, and keeps its rows in fixed splits."
      />
      {mayWrite && <AddDataset />}
      <Card title="In this project">
        <Loaded of={datasets}>
          {(nodes) => (
            <Table
              label="Datasets"
              rows={nodes.flatMap(({ versions }) => versions.nodes)}
              empty={`There are none yet. ${mayWrite ? 'Drop a file above.' : 'A contributor can add one.'}`}
              columns={[
                ['Dataset', ({ reference }) => <DatasetLink to={reference} />],
                ['Task', ({ profile }) => taskName(profile.task)],
                [
                  'Holds',
                  ({ profile }) => `${count(profile.rows)} ${profile.images ? 'images' : 'rows'}`,
                ],
                ['Size', ({ bytes }) => size(bytes)],
                [
                  'Findings',
                  ({ profile: { warnings } }) =>
                    warnings.length > 0 && (
                      <Badge tone="warn">{plural(warnings.length, 'finding')}</Badge>
                    ),
                ],
                ['Added', ({ createdAt }) => <span className="text-muted">{when(createdAt)}</span>],
              ]}
            />
          )}
        </Loaded>
        <More of={datasets} />
      </Card>
    </>
  );
}
