'use client';

import { QueueDocument, RunListDocument, type RunKind, type RunStatus } from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { usePages, useQuery } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Picker, type Choice } from '../ui/form.tsx';
import { Card, Heading } from '../ui/layout.tsx';
import { To } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { plural } from '../ui/text.ts';
import { KINDS } from './kinds.ts';
import { Queue } from './queue.tsx';
import { RunTable } from './table.tsx';

const STATUSES: RunStatus[] = ['QUEUED', 'RUNNING', 'SUCCEEDED', 'FAILED', 'CANCELLED'];
const anyOf = (values: string[]): Choice[] => [
  ['', 'any'],
  ...values.map((value): Choice => [value, value.toLowerCase()]),
];
const REFRESH_MS = 2000;

export function RunsPage(): ReactNode {
  const { project, query, set } = useAddress();
  const filter = {
    status: query.get('status') as RunStatus | null,
    kind: query.get('kind') as RunKind | null,
    target: query.get('target'),
  };
  const queue = useQuery(QueueDocument, { project }, { refreshInterval: REFRESH_MS });
  const runs = usePages(RunListDocument, { project, filter, first: 200 }, REFRESH_MS);
  const mayWrite = useMay('write');
  return (
    <>
      <Heading
        title="Runs"
        hint={queue.data && `${plural(queue.data.all.totalCount, 'run')} in this project`}
        actions={
          mayWrite && (
            <>
              <To page="import" className="button">
                Import
              </To>
              <To page="train" className="button-main">
                Train
              </To>
            </>
          )
        }
      />
      <Loaded of={queue}>{(found) => <Queue of={found} />}</Loaded>
      <Card
        title={filter.target ? `Runs for ${filter.target}` : 'All runs'}
        actions={
          <>
            {filter.target && <To page="runs">Show all</To>}
            <Picker
              label="Kind"
              of={anyOf(Object.keys(KINDS))}
              value={filter.kind ?? ''}
              onPick={(kind) => set({ kind })}
            />
            <Picker
              label="Status"
              of={anyOf(STATUSES)}
              value={filter.status ?? ''}
              onPick={(status) => set({ status })}
            />
          </>
        }
      >
        <Loaded of={runs}>
          {(rows) =>
            rows.length > 0 ? (
              <RunTable runs={rows} more={runs.more} />
            ) : (
              <p className="text-muted">
                There are none. Adding a dataset or training a version starts one.
              </p>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}
