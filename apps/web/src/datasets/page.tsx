'use client';

import {
  DatasetPageDocument,
  DatasetVersionArchiveDocument,
  DatasetVersionDeleteDocument,
  type DatasetPageQuery,
} from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { useQuery } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Badge } from '../ui/badge.tsx';
import { Card, Columns, Facts, Heading } from '../ui/layout.tsx';
import { DatasetLink, To } from '../ui/links.tsx';
import { Bars } from '../ui/meter.tsx';
import { Loaded, Warnings } from '../ui/states.tsx';
import { Prose, Table } from '../ui/table.tsx';
import { count, percent, rounded, size, taskName, when } from '../ui/text.ts';
import { Lineage } from '../versions/lineage.tsx';
import { Retire } from '../versions/retire.tsx';
import { SampleRows } from './rows.tsx';

type Dataset = DatasetPageQuery['version'];

const MOST_CLASSES = 12;

export function DatasetPage(): ReactNode {
  const { project, query } = useAddress();
  const dataset = useQuery(DatasetPageDocument, { project, reference: query.get('d') ?? '' });
  return <Loaded of={dataset}>{({ version }) => <Profile of={version} />}</Loaded>;
}

function Profile({ of: dataset }: { of: Dataset }): ReactNode {
  const { reference, profile, archivedAt, heldOut } = dataset;
  const { task, rows, images, columns, classes, splits } = profile;
  const mayWrite = useMay('write');
  const shares = (counts: [string, number][]): [string, number, string][] =>
    counts.map(([name, own]) => [name, own / rows, count(own)]);
  return (
    <>
      <Heading
        title={
          <>
            {reference} {archivedAt && <Badge>archived</Badge>}
          </>
        }
        hint={`${count(rows)} ${images ? 'images' : 'rows'}, ${task ? `for ${taskName(task)}` : 'unlabelled, so of use as an OOD set'}`}
        actions={
          <>
            <a className="button" href={dataset.rowsPath} download>
              Save as CSV
            </a>
            <Retire
              version={reference}
              archived={archivedAt !== null}
              archive={DatasetVersionArchiveDocument}
              remove={DatasetVersionDeleteDocument}
              list="datasets"
            />
            {mayWrite && task && !archivedAt && (
              <To page="train" with={{ dataset: reference }} className="button-main">
                Train on it
              </To>
            )}
          </>
        }
      />
      <Card
        title="Findings"
        hint={profile.warnings.length === 0 && 'Nothing was left out, and nothing looks wrong.'}
      >
        <Warnings of={profile.warnings} />
      </Card>
      <Columns>
        <Card title="Record">
          <Facts
            of={{
              Added: `${when(dataset.createdAt)}, by ${dataset.createdBy.handle}`,
              Size: size(dataset.bytes),
              Images:
                images &&
                `up to ${images.width} × ${images.height}, ${images.channels === 1 ? 'grey' : 'colour'}`,
              'Held out': heldOut && <DatasetLink to={heldOut.reference} />,
              'SHA-256': <span className="font-mono text-xs">{dataset.sha256}</span>,
            }}
          />
        </Card>
        <Card title="Splits" hint={`By the rule “${profile.splitRule}”.`}>
          <Bars of={shares(Object.entries(splits))} />
        </Card>
        {classes.length > 0 && (
          <Card
            title="Classes"
            hint={
              classes.length > MOST_CLASSES && `The ${MOST_CLASSES} commonest of ${classes.length}.`
            }
          >
            <Bars
              of={shares(
                classes
                  .toSorted((a, b) => b.rows - a.rows)
                  .slice(0, MOST_CLASSES)
                  .map(({ name, rows: own }) => [name, own]),
              )}
            />
          </Card>
        )}
      </Columns>
      {!images && (
        <Card title="Columns">
          <ColumnTable of={profile} />
        </Card>
      )}
      <Card title="A few rows">
        {images && (
          <div className="flex flex-wrap gap-2">
            {images.thumbnails.map((source, i) => (
              <img
                key={i}
                src={source}
                alt={`Row ${i + 1} below`}
                className="size-16 rounded object-contain [image-rendering:pixelated]"
              />
            ))}
          </div>
        )}
        <SampleRows
          names={columns.map(({ name }) => name)}
          rows={profile.sampleRows}
          label={columns.find(({ role }) => role === 'label')?.name}
        />
      </Card>
      <Lineage of={{ dataset: reference }} />
    </>
  );
}

function ColumnTable({ of: { columns, rows } }: { of: Dataset['profile'] }): ReactNode {
  const values = ({ min, max, histogram, commonest }: (typeof columns)[number]): ReactNode =>
    min === null ? (
      <Prose>
        <span className="text-muted">
          {commonest
            .slice(0, 5)
            .map(({ value, share }) => `${value} ${percent(share, 0)}`)
            .join(' · ')}
        </span>
      </Prose>
    ) : (
      <span className="flex items-end gap-2 text-muted">
        <span className="w-14 text-right">{rounded(min)}</span>
        <span aria-hidden className="flex h-6 w-40 items-end gap-px border-b border-line">
          {histogram.map((share, i) => (
            <span
              key={i}
              className="flex-1 bg-accent/70"
              style={{ height: percent(share / Math.max(...histogram)) }}
            />
          ))}
        </span>
        {rounded(max!)}
      </span>
    );
  return (
    <Table
      label="Columns"
      rows={columns}
      columns={[
        ['Column', ({ name }) => name],
        [
          'Use',
          ({ role }) => (
            <Badge tone={role === 'label' ? 'accent' : role === 'ignored' ? 'warn' : 'plain'}>
              {role}
            </Badge>
          ),
        ],
        ['Type', ({ type }) => type],
        ['Missing', ({ missing }) => (missing > 0 ? percent(missing / rows) : '–')],
        ['Values', values],
      ]}
    />
  );
}
