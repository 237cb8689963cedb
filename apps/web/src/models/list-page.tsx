'use client';

import { ModelListDocument } from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { usePages } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Card, Heading } from '../ui/layout.tsx';
import { To } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { More } from '../ui/table.tsx';
import { count } from '../ui/text.ts';
import { CompareChosen, HEADLINES, useSelection, VersionTable } from './versions.tsx';

const METRICS = [...new Set(Object.values(HEADLINES).flat())].map((name) => ({ name }));

export function ModelsPage(): ReactNode {
  const [nameContains, search] = useState('');
  const models = usePages(ModelListDocument, {
    project: useAddress().project,
    metrics: METRICS,
    filter: { nameContains },
    first: 20,
  });
  const [selection, mayWrite] = [useSelection(), useMay('write')];
  const none = nameContains ? (
    <Card title="No model has that in its name" hint="Try fewer letters." />
  ) : (
    <Card
      title="No models yet"
      hint={
        mayWrite
          ? 'Add some data, and then train a version on it.'
          : 'A contributor can add data, and train a version on it.'
      }
    >
      {mayWrite && (
        <To page="datasets" className="button-main">
          Add a dataset
        </To>
      )}
    </Card>
  );
  return (
    <>
      <Heading
        title="Models"
        hint="The newest versions of each, measured on their own test splits."
        actions={
          <>
            <CompareChosen of={selection} />
            <input
              type="search"
              aria-label="Find a model"
              placeholder="Find a model"
              className="control w-40"
              value={nameContains}
              onChange={({ target }) => search(target.value)}
            />
            {mayWrite && (
              <To page="train" className="button">
                Train
              </To>
            )}
          </>
        }
      />
      <Loaded of={models}>
        {(nodes) =>
          nodes.length === 0
            ? none
            : nodes.map(({ name, description, versions }) => (
                <Card
                  key={name}
                  title={
                    <To page="model" with={{ name }}>
                      {name}
                    </To>
                  }
                  hint={description}
                  actions={
                    versions.totalCount > versions.nodes.length && (
                      <To page="model" with={{ name }}>
                        All {count(versions.totalCount)} versions
                      </To>
                    )
                  }
                >
                  <VersionTable
                    aligned
                    versions={versions.nodes}
                    metrics={HEADLINES[versions.nodes[0]?.manifest.task ?? 'classification']}
                    selection={selection}
                  />
                </Card>
              ))
        }
      </Loaded>
      <More of={models} />
    </>
  );
}
