'use client';

import { DifferencesDocument, ReviewPageDocument, type ReviewPageQuery } from '@credence/client';
import type { ReactNode } from 'react';

import { Summary } from '../compare/summary.tsx';
import { useAddress } from '../shell/address.ts';
import { useQuery } from '../shell/api.ts';
import { Badge, Status } from '../ui/badge.tsx';
import { Card, Heading } from '../ui/layout.tsx';
import { modelOf, To, VersionLink } from '../ui/links.tsx';
import { Remark } from '../ui/remark.tsx';
import { Loaded, Warnings } from '../ui/states.tsx';
import { Prose, Table } from '../ui/table.tsx';
import { when } from '../ui/text.ts';
import { Decision } from './decision.tsx';

export type Promotion = ReviewPageQuery['promotion'];

export function ReviewPage(): ReactNode {
  const { project, query } = useAddress();
  // A reviewer approves the evidence that they read, so it does not change under them.
  const found = useQuery(
    ReviewPageDocument,
    { project, number: Number(query.get('id')) || 0 },
    { revalidateOnFocus: false, revalidateOnReconnect: false },
  );
  return <Loaded of={found}>{({ promotion }) => <Review of={promotion} />}</Loaded>;
}

function Review({ of: promotion }: { of: Promotion }): ReactNode {
  const { reference, alias, status, holder, gates, comment, override, createdBy, createdAt } =
    promotion;
  const failed = gates.filter(({ passed }) => !passed).length;
  return (
    <>
      <Heading
        title={
          <>
            {reference} to {alias} <Status of={status} />
          </>
        }
        hint={
          <>
            {createdBy.handle} asked, {when(createdAt)}, for <VersionLink to={reference} /> to{' '}
            {holder ? (
              <>
                take the place of <VersionLink to={holder} />
              </>
            ) : (
              'be its first holder'
            )}
            .
          </>
        }
      />
      {override && <Warnings of={[`An admin set the gates and approvals aside: ${override}`]} />}
      {comment && (
        <Remark by={createdBy.handle} at={createdAt}>
          {comment}
        </Remark>
      )}
      <Card
        title={failed > 0 ? `${failed} of ${gates.length} gates failed` : 'Every gate passed'}
        hint="The server checks these. A limit must hold at the bad end of the metric's 95% interval."
        actions={
          <To page="policy" with={{ model: modelOf(reference), alias }}>
            The policy
          </To>
        }
      >
        <Table
          label="Gates"
          className="[&_th:first-child]:w-0"
          rows={gates.toSorted((a, b) => Number(a.passed) - Number(b.passed))}
          empty="None was checked."
          columns={[
            [
              'Result',
              ({ passed }) => (
                <Badge tone={passed ? 'good' : 'bad'}>{passed ? '✓ passed' : '✗ failed'}</Badge>
              ),
            ],
            [
              'Required, and found',
              ({ rule, finding }) => (
                <Prose>
                  {rule}
                  <span className="block text-muted">{finding}</span>
                </Prose>
              ),
            ],
          ]}
        />
      </Card>
      {promotion.version && <Evidence of={promotion} />}
      <Decision of={promotion} />
    </>
  );
}

/** Gates cover only what a policy thought of, so the reviewer is shown every difference. */
function Evidence({ of: { reference, holder, rules } }: { of: Promotion }): ReactNode {
  const { project } = useAddress();
  const versions = [...new Set([holder ?? reference, reference])];
  const rows = {
    dataset: rules.dataset?.reference ?? null,
    split: rules.dataset ? rules.split : null,
  };
  const found = useQuery(
    DifferencesDocument,
    versions.length > 1 ? { project, versions, ...rows } : null,
  );
  return (
    <Card
      title="Beyond the gates"
      hint={
        versions.length > 1
          ? 'All that differs from the holder, on the same rows.'
          : 'There is no holder to set it against, so look at its own figures.'
      }
      actions={
        <To page="compare" with={{ v: versions, ...rows }} className="button">
          See every figure
        </To>
      }
    >
      {versions.length > 1 && (
        <Loaded of={found} waiting="Resampling the rows…">
          {({ comparison }) => (
            <>
              <Warnings of={comparison.warnings} />
              <Summary of={comparison} />
            </>
          )}
        </Loaded>
      )}
    </Card>
  );
}
