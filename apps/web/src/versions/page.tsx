'use client';

import { VersionPageDocument, type VersionPageQuery } from '@credence/client';
import type { ReactNode } from 'react';

import { protectedOf } from '../models/aliases.tsx';
import { Aliases, Gates } from '../models/versions.tsx';
import { useAddress } from '../shell/address.ts';
import { useQuery } from '../shell/api.ts';
import { Badge } from '../ui/badge.tsx';
import { Folded } from '../ui/form.tsx';
import { Card, Columns, Facts, Heading } from '../ui/layout.tsx';
import { DatasetLink, Dot, To, VersionLink } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { setting, taskName, when } from '../ui/text.ts';
import { VersionActions } from './actions.tsx';
import { Downloads } from './downloads.tsx';
import { Lineage } from './lineage.tsx';
import { Notes } from './notes.tsx';
import { Results } from './results.tsx';
import { TryIt } from './try.tsx';

export function VersionPage(): ReactNode {
  const { project, query } = useAddress();
  const found = useQuery(VersionPageDocument, { project, reference: query.get('v') ?? '' });
  return <Loaded of={found}>{(data) => <Version key={data.version.reference} {...data} />}</Loaded>;
}

function Version({ version, policies }: VersionPageQuery): ReactNode {
  const { reference, model, manifest, trainedOn, base, archivedAt, selfReported } = version;
  const options = Object.entries(manifest.options).map(([name, value]) => [name, setting(value)]);
  return (
    <>
      <Heading
        title={
          <>
            <span>
              <Dot version={reference} />
              {reference}
            </span>{' '}
            <Aliases of={version.aliases} /> {archivedAt && <Badge>archived</Badge>}
          </>
        }
        hint={
          <>
            A version of{' '}
            <To page="model" with={{ name: model.name }}>
              {model.name}
            </To>
            , made {when(version.createdAt)} by {version.createdBy.handle}
          </>
        }
        actions={<VersionActions version={version} guarded={protectedOf(policies, model.name)} />}
      />
      <Columns>
        <Card title="Summary">
          <Facts
            of={{
              Method: `${selfReported ? 'self-reported predictions' : version.method}, for ${taskName(manifest.task)}`,
              Dataset: trainedOn && <DatasetLink to={trainedOn.reference} />,
              Base: base && <VersionLink to={base.reference} />,
              'Doubts its answer by': manifest.errorScore,
              'Notices the unfamiliar by': manifest.oodScore,
              Gates: version.promotions.length > 0 && <Gates of={version.promotions} />,
              Run: (
                <To page="run" with={{ id: version.run.id }}>
                  How it was made
                </To>
              ),
            }}
          />
          {options.length > 0 && (
            <Folded title="Options">
              <Facts of={Object.fromEntries(options) as Record<string, string>} />
            </Folded>
          )}
        </Card>
        <Notes of={version} />
      </Columns>
      <Results version={version} />
      {!selfReported && !archivedAt && <TryIt version={version} />}
      <Columns>
        <Lineage of={{ version: reference }} />
        <Downloads of={version} />
      </Columns>
    </>
  );
}
