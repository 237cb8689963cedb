import { LineageDocument, type LinkFactsFragment } from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { useQuery } from '../shell/api.ts';
import { Card, Facts } from '../ui/layout.tsx';
import { DatasetLink, VersionLink } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';

const MOST_LINKS = 30;

function sentence({ relation, from, to }: LinkFactsFragment): ReactNode {
  if (relation === 'ADDED')
    return (
      <>
        <DatasetLink to={to} /> was read from the file{' '}
        <span className="font-mono text-xs">{from.slice(0, 12)}</span>
      </>
    );
  if (relation === 'HELD_OUT')
    return (
      <>
        <DatasetLink to={to} /> was held out of <DatasetLink to={from} />
      </>
    );
  if (relation === 'BASE')
    return (
      <>
        <VersionLink to={to} /> is built on <VersionLink to={from} />
      </>
    );
  const verb = { FITTED: 'was fitted on', EVALUATED: 'was measured on', OOD: 'was tested against' }[
    relation
  ];
  return (
    <>
      <VersionLink to={to} /> {verb} <DatasetLink to={from} />
    </>
  );
}

function list(links: LinkFactsFragment[]): ReactNode {
  const distinct = [
    ...new Map(links.map((link) => [`${link.relation} ${link.from} ${link.to}`, link])),
  ];
  return (
    <ul className="space-y-1">
      {distinct.slice(0, MOST_LINKS).map(([key, link]) => (
        <li key={key}>{sentence(link)}</li>
      ))}
      {distinct.length > MOST_LINKS && (
        <li className="text-muted">And more, which “credence lineage” lists.</li>
      )}
      {distinct.length === 0 && <li className="text-muted">Nothing yet.</li>}
    </ul>
  );
}

export function Lineage({ of }: { of: { version: string } | { dataset: string } }): ReactNode {
  const found = useQuery(LineageDocument, { project: useAddress().project, ...of });
  return (
    <Card title="Lineage">
      <Loaded of={found}>
        {({ lineage }) => (
          <Facts
            of={{ 'Comes from': list(lineage.upstream), 'Leads to': list(lineage.downstream) }}
          />
        )}
      </Loaded>
    </Card>
  );
}
