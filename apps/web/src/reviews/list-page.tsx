'use client';

import { PoliciesDocument, ReviewListDocument, type ReviewListQuery } from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { usePages, useQuery } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
import { Status } from '../ui/badge.tsx';
import { Entry } from '../ui/form.tsx';
import { Card, Heading } from '../ui/layout.tsx';
import { Dot, To } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { More, Table } from '../ui/table.tsx';
import { when } from '../ui/text.ts';
import { useAwaiting } from './awaiting.ts';

function Requests({
  label,
  of,
  empty,
}: {
  label: string;
  of: ReviewListQuery['page']['nodes'];
  empty: string;
}): ReactNode {
  return (
    <Table
      label={label}
      rows={of}
      empty={empty}
      columns={[
        [
          'Request',
          ({ number, reference, alias }) => (
            <>
              <Dot version={reference} />
              <To page="review" with={{ id: number }}>
                {reference} to {alias}
              </To>
            </>
          ),
        ],
        ['Status', ({ status }) => <Status of={status} />],
        ['In place of', ({ holder }) => holder ?? '–'],
        [
          'Gates passed',
          ({ gates }) => `${gates.filter(({ passed }) => passed).length} of ${gates.length}`,
        ],
        ['Asked by', ({ createdBy }) => createdBy.handle],
        ['When', ({ createdAt }) => <span className="text-muted">{when(createdAt)}</span>],
      ]}
    />
  );
}

export function ReviewsPage(): ReactNode {
  const { project, go } = useAddress();
  const awaiting = useAwaiting();
  const all = usePages(ReviewListDocument, { project, first: 20 });
  const policies = useQuery(PoliciesDocument, { project });
  const [mayReview, mayAdminister] = [useMay('review'), useMay('administer')];
  const protect = (
    <Action
      label="New policy"
      title="Protect an alias"
      confirm="Go on"
      onSubmit={({ text }) => go('policy', { model: text('model'), alias: text('alias') })}
    >
      <Entry required label="Model" name="model" hint="Its name, or * for every model." />
      <Entry required label="Alias" name="alias" defaultValue="production" />
    </Action>
  );
  return (
    <>
      <Heading
        title="Reviews"
        hint="A protected alias moves only when the gates pass and someone else agrees."
      />
      {mayReview && (
        <Card title="Awaiting you">
          <Loaded of={awaiting}>
            {(rows) => <Requests label="Awaiting you" of={rows} empty="Nothing does." />}
          </Loaded>
        </Card>
      )}
      <Card title="All requests">
        <Loaded of={all}>
          {(rows) => (
            <Requests
              label="All requests"
              of={rows}
              empty="There are none. To make one, open a version and choose “Request promotion”."
            />
          )}
        </Loaded>
        <More of={all} />
      </Card>
      <Card title="Policies" actions={mayAdminister && protect}>
        <Loaded of={policies}>
          {(found) => (
            <Table
              label="Policies"
              rows={found.policies}
              empty="No alias is protected."
              columns={[
                [
                  'Protects',
                  ({ model, alias }) => (
                    <To page="policy" with={{ model, alias }}>
                      {model === '*' ? `${alias}, of every model` : `${model}@${alias}`}
                    </To>
                  ),
                ],
                [
                  'Measured on',
                  ({ rules }) =>
                    [
                      rules.dataset?.reference ?? 'any dataset',
                      ...rules.ood.map(({ reference }) => reference),
                    ].join(', '),
                ],
                ['Gates', ({ rules }) => rules.gates.length],
                ['Approvals', ({ rules }) => rules.approvals],
                [
                  'Changed',
                  ({ revision }) => (
                    <span className="text-muted">
                      {revision ? when(revision.createdAt) : 'never'}
                    </span>
                  ),
                ],
              ]}
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}
