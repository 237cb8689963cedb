'use client';

import { comparePath, ModelsDocument, type Task } from '@credence/client';
import Link from 'next/link';
import { useState, type ReactNode } from 'react';

import { useProject, useQuery } from '../shell/api.ts';
import { Command, Notice } from '../shell/notice.tsx';
import { Pending } from '../shell/states.tsx';
import { ModelCard, type Selection } from './model-card.tsx';

export function ModelsPage(): ReactNode {
  const project = useProject();
  return <Models key={project} project={project} />;
}

function Models({ project }: { project: string }): ReactNode {
  const [ticked, setTicked] = useState<{ version: string; task: Task }[]>([]);
  const { data, error } = useQuery(ModelsDocument, { project });
  if (!data) return <Pending error={error} />;
  if (data.models.nodes.length === 0) {
    return (
      <Notice title="No models yet">
        <p>Add a table and train on it:</p>
        <Command>
          {'credence dataset add NAME FILE.csv --label COLUMN\ncredence train NAME --model MODEL'}
        </Command>
      </Notice>
    );
  }
  const chosen = ticked.map(({ version }) => version);
  const toggle: Selection['toggle'] = (version, task) =>
    setTicked(
      chosen.includes(version)
        ? ticked.filter((each) => each.version !== version)
        : [...ticked, { version, task }],
    );

  return (
    <div className="space-y-6">
      <div className="flex h-9 items-center justify-between">
        <h1 className="text-2xl font-semibold tracking-tight">Models</h1>
        {chosen.length === 0 ? (
          <p className="text-sm text-muted">Tick versions to compare them</p>
        ) : (
          <Link
            href={comparePath({ project, versions: chosen })}
            className="rounded-md bg-accent px-4 py-2 text-sm font-medium text-card"
          >
            Compare {chosen.length}
          </Link>
        )}
      </div>
      <ModelList project={project} selection={{ chosen, task: ticked[0]?.task, toggle }} />
    </div>
  );
}

interface ListProps {
  project: string;
  selection: Selection;
  after?: string | null;
}

/** One page of models, and on request the next. */
function ModelList({ project, selection, after }: ListProps): ReactNode {
  const [more, setMore] = useState(false);
  const { data, error } = useQuery(ModelsDocument, after ? { project, after } : { project });
  if (!data) return <Pending error={error} />;
  const { nodes, pageInfo } = data.models;
  return (
    <>
      {nodes.map((model) => (
        <ModelCard key={model.name} project={project} model={model} selection={selection} />
      ))}
      {more && <ModelList project={project} selection={selection} after={pageInfo.endCursor} />}
      {pageInfo.hasNextPage && !more && (
        <button type="button" className="link cursor-pointer text-sm" onClick={() => setMore(true)}>
          More models
        </button>
      )}
    </>
  );
}
