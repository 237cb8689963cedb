import type { QueueQuery } from '@credence/client';
import type { ReactNode } from 'react';

import { Card, Columns } from '../ui/layout.tsx';
import { To } from '../ui/links.tsx';
import { Meter } from '../ui/meter.tsx';
import { Warnings } from '../ui/states.tsx';
import { count } from '../ui/text.ts';
import { titleOf } from './kinds.ts';

const NO_WORKER =
  'No worker is running, so runs will wait. Start Credence with at least one: credence up --workers 1.';

export const NoWorker = (): ReactNode => <Warnings of={[NO_WORKER]} />;

export function Queue({ of: { workers, running, queued } }: { of: QueueQuery }): ReactNode {
  return (
    <Columns>
      <Card
        title="Queue"
        hint={
          running.nodes.length + queued.totalCount === 0
            ? 'Nothing is running or waiting.'
            : `${running.nodes.length} running, ${count(queued.totalCount)} waiting.`
        }
      >
        <ul className="space-y-1">
          {running.nodes.map((run) => (
            <li key={run.id}>
              <Meter share={run.progress ?? 0} />
              <To page="run" with={{ id: run.id }}>
                {titleOf(run)}
              </To>{' '}
              <span className="text-muted">{run.stage}</span>
            </li>
          ))}
          {queued.nodes.map((run) => (
            <li key={run.id}>
              <Meter share={0} />
              <To page="run" with={{ id: run.id }}>
                {titleOf(run)}
              </To>{' '}
              <span className="text-muted">waits for {run.waitingFor}</span>
            </li>
          ))}
        </ul>
      </Card>
      <Card
        title="Workers"
        hint={
          workers.length > 0 &&
          'Each does one training and one shorter run at a time, for all projects.'
        }
      >
        {workers.length === 0 && <NoWorker />}
        <ul className="space-y-1">
          {workers.map(({ id, host, device }) => (
            <li key={id}>
              {host} <span className="text-muted">on {device}</span>
            </li>
          ))}
        </ul>
      </Card>
    </Columns>
  );
}
