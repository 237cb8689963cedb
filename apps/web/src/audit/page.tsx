'use client';

import { AuditEventsDocument, LogVerificationDocument } from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useGlossary } from '../runs/choices.ts';
import { useAddress } from '../shell/address.ts';
import { client, usePages } from '../shell/api.ts';
import { Form, Picker } from '../ui/form.tsx';
import { Card, Heading } from '../ui/layout.tsx';
import { Loaded, Problem } from '../ui/states.tsx';
import { More, Prose, Table } from '../ui/table.tsx';
import { plural, when } from '../ui/text.ts';

/** Hashes and ids are cut short here, and are whole when the event is opened. */
const brief = (details: Record<string, unknown>): string =>
  Object.entries(details)
    .filter(([, value]) => value !== null && typeof value !== 'object')
    .map(
      ([name, value]) => `${name} ${String(value).replace(/^([\da-f]{8})[\da-f-]{24,}$/, '$1…')}`,
    )
    .join(' · ');

export function AuditPage(): ReactNode {
  const { project, query, set } = useAddress();
  const filter = { action: query.get('action'), subject: query.get('subject') };
  const events = usePages(AuditEventsDocument, { project, filter, first: 50 });
  const { actions } = useGlossary();
  const [checked, setChecked] = useState<{ events: number; head: string; problems: string[] }>();
  const verify = async (): Promise<void> =>
    setChecked((await client.request(LogVerificationDocument, { project })).logVerification);
  return (
    <>
      <Heading
        title="Audit"
        hint="Who did what. Each event holds the hash of the one before, so none can be changed unseen."
        actions={<Form action="Verify the log" onSubmit={verify} />}
      />
      {checked && checked.problems.length > 0 && <Problem>{checked.problems.join('\n')}</Problem>}
      {checked?.problems.length === 0 && (
        <output className="card block p-4">
          The log is whole: {plural(checked.events, 'event')}, ending in{' '}
          <span className="font-mono text-xs wrap-anywhere">{checked.head}</span>.
        </output>
      )}
      <Card
        title={filter.subject ? `Events about ${filter.subject}` : 'Events'}
        actions={
          <>
            {filter.subject && (
              <button type="button" className="link" onClick={() => set({ subject: null })}>
                Show all
              </button>
            )}
            <Picker
              label="Action"
              of={[['', 'any'], ...actions]}
              value={filter.action ?? ''}
              onPick={(action) => set({ action })}
            />
          </>
        }
      >
        <Loaded of={events}>
          {(rows) => (
            <Table
              label="Events"
              rows={rows}
              empty="There are none like that. Choose another action."
              columns={[
                ['No.', ({ sequence }) => sequence],
                ['When', ({ createdAt }) => <span className="text-muted">{when(createdAt)}</span>],
                ['Who', ({ actor }) => actor.handle],
                ['Action', ({ action }) => action],
                [
                  'Subject',
                  ({ subject }) => (
                    <button
                      type="button"
                      className="link block max-w-44 truncate"
                      onClick={() => set({ subject })}
                    >
                      {subject}
                    </button>
                  ),
                ],
                [
                  'Details',
                  ({ details, hash }) => (
                    <Prose>
                      <details className="text-xs text-muted">
                        <summary>{brief(details) || 'Its record'}</summary>
                        <pre className="whitespace-pre-wrap">
                          {JSON.stringify({ ...details, hash }, null, 2)}
                        </pre>
                      </details>
                    </Prose>
                  ),
                ],
              ]}
            />
          )}
        </Loaded>
        <More of={events} />
      </Card>
    </>
  );
}
