'use client';

import {
  ModelPageDocument,
  ModelUpdateDocument,
  ModelVersionsDocument,
  type ModelPageQuery,
} from '@credence/client';
import { useState, type ReactNode } from 'react';

import { Monitor } from '../monitoring/monitor.tsx';
import { useGlossary } from '../runs/choices.ts';
import { useAddress } from '../shell/address.ts';
import { change, usePages, useQuery } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
import { Check, Picker, Writing, type Choice } from '../ui/form.tsx';
import { Card, Heading } from '../ui/layout.tsx';
import { To } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { More } from '../ui/table.tsx';
import { AliasHistory, Holders, protectedOf } from './aliases.tsx';
import { Trend } from './trend.tsx';
import { CompareChosen, HEADLINES, useSelection, VersionTable } from './versions.tsx';

export function ModelPage(): ReactNode {
  const { project, query } = useAddress();
  return (
    <Loaded of={useQuery(ModelPageDocument, { project, name: query.get('name') ?? '' })}>
      {(found) => <Model {...found} />}
    </Loaded>
  );
}

function Model({ model, policies }: ModelPageQuery): ReactNode {
  const { project, query, set } = useAddress();
  const { name, description, aliases } = model;
  const task = model.versions.nodes[0]?.manifest.task ?? 'classification';
  const offered = useGlossary().metrics.filter(
    ({ tasks, group }) => tasks.includes(task) && group !== 'ood',
  );
  const metrics = query.has('metric') ? query.getAll('metric') : HEADLINES[task];
  // An address with no metric at all would bring the usual ones back.
  const show = (names: string[]): void => set({ metric: names.length > 0 ? names : ['none'] });
  const [archived, setArchived] = useState(false);
  const versions = usePages(ModelVersionsDocument, {
    project,
    filter: { model: name, archived },
    metrics: metrics.map((each) => ({ name: each })),
    first: 50,
  });
  const [selection, mayWrite] = [useSelection(), useMay('write')];
  const writing = (
    <>
      <Action
        label="Describe"
        title={`What ${name} is for`}
        confirm="Save"
        onSubmit={({ text }) =>
          change(ModelUpdateDocument, {
            input: { project, model: name, description: text('text') ?? '' },
          })
        }
      >
        <Writing label="Description" name="text" defaultValue={description} />
      </Action>
      <To page="train" with={{ model: name }} className="button">
        Train a version
      </To>
    </>
  );
  return (
    <>
      <Heading title={name} hint={description} actions={mayWrite && writing} />
      <Holders model={name} aliases={aliases} guarded={protectedOf(policies, name)} />
      <Card
        title="Versions"
        hint="Each is measured on its own test split."
        actions={
          <>
            <CompareChosen of={selection} />
            <Check label="Archived" checked={archived} onChange={() => setArchived(!archived)} />
          </>
        }
      >
        <Loaded of={versions}>
          {(rows) => <VersionTable versions={rows} metrics={metrics} selection={selection} />}
        </Loaded>
        <More of={versions} />
      </Card>
      <Card
        title="Across versions"
        hint="With 95% intervals. A line joins only versions that were measured on the same rows."
        actions={
          <Picker
            label="Add a metric"
            of={[
              ['', '…'],
              ...offered
                .filter((each) => !metrics.includes(each.name))
                .map((each): Choice => [each.name, each.title]),
            ]}
            value=""
            onPick={(metric) => show([...metrics, metric])}
          />
        }
      >
        <div className="tiles-20 gap-6">
          {offered
            .filter((each) => metrics.includes(each.name))
            .map((metric) => (
              <Trend
                key={metric.name}
                metric={metric}
                versions={versions.data ?? []}
                onRemove={() => show(metrics.filter((each) => each !== metric.name))}
              />
            ))}
        </div>
      </Card>
      <Monitor model={name} aliases={aliases.map((alias) => alias.name)} />
      <AliasHistory model={name} />
    </>
  );
}
