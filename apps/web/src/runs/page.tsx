'use client';

import { RunCancelDocument, RunPageDocument, type RunPageQuery } from '@credence/client';
import { line } from '@observablehq/plot';
import type { ReactNode } from 'react';

import { Chart } from '../charts/chart.tsx';
import { colourAt, GREY, strokeOf } from '../charts/colours.ts';
import { useAddress } from '../shell/address.ts';
import { change, useQuery } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
import { Status } from '../ui/badge.tsx';
import { Card, Code, Columns, Facts, Heading } from '../ui/layout.tsx';
import { DatasetLink, To, VersionLink } from '../ui/links.tsx';
import { Loaded, Problem } from '../ui/states.tsx';
import { duration, setting, when } from '../ui/text.ts';
import { secondsOf, titleOf } from './kinds.ts';
import { NoWorker } from './queue.tsx';
import { Scoring } from './scoring.tsx';

type Run = RunPageQuery['run'];

const REFRESH_MS = 600;
const whileUnfinished = (data: RunPageQuery | undefined): number =>
  data?.run.finishedAt ? 0 : REFRESH_MS;

export function RunPage(): ReactNode {
  const run = useQuery(
    RunPageDocument,
    { id: useAddress().query.get('id') ?? '' },
    { refreshInterval: whileUnfinished, dedupingInterval: 0 },
  );
  return (
    <Loaded of={run}>
      {(found) => <Details run={found.run} hasWorker={found.workers.length > 0} />}
    </Loaded>
  );
}

function Details({ run, hasWorker }: { run: Run; hasWorker: boolean }): ReactNode {
  const { id, status, datasetVersion, modelVersion, evaluation, finishedAt } = run;
  const mayWrite = useMay('write');
  const seconds = secondsOf(run);
  // The version has the numbers that were left to the data.
  const used = run.kind === 'TRAIN' && modelVersion ? modelVersion.manifest.options : run.options;
  const options = Object.entries(used).filter(([, value]) => !['', '–'].includes(setting(value)));
  const actions = (
    <>
      {!finishedAt && mayWrite && (
        <Action
          label="Cancel the run"
          title="Cancel this run?"
          confirm="Cancel it"
          onSubmit={() => change(RunCancelDocument, { id })}
        >
          <p>What it has done so far is dropped.</p>
        </Action>
      )}
      {status === 'SUCCEEDED' && run.kind === 'INGEST' && datasetVersion && (
        <To page="dataset" with={{ d: datasetVersion.reference }} className="button-main">
          Open {datasetVersion.reference}
        </To>
      )}
      {evaluation && modelVersion && (
        <To
          page="version"
          with={{
            v: modelVersion.reference,
            dataset: evaluation.dataset?.reference,
            split: evaluation.split,
          }}
          className="button-main"
        >
          Open {modelVersion.reference}
        </To>
      )}
    </>
  );
  return (
    <>
      <Heading
        title={
          <>
            {titleOf(run)} <Status of={status} />
          </>
        }
        hint={`Queued ${when(run.createdAt)}, by ${run.createdBy.handle}`}
        actions={actions}
      />
      {run.error && (
        <Card title="Why it failed" hint="Nothing was added. Put that right, and start it again.">
          <Problem>{run.error.message}</Problem>
        </Card>
      )}
      {!finishedAt && (hasWorker ? <Progress of={run} /> : <NoWorker />)}
      {run.scoring && <Scoring of={run.scoring} />}
      {run.history.length > 0 && <Losses of={run.history} />}
      <Columns>
        <Card title="Record">
          <Facts
            of={{
              Method: run.method,
              Dataset: datasetVersion && <DatasetLink to={datasetVersion.reference} />,
              Version: modelVersion && <VersionLink to={modelVersion.reference} />,
              Seed: run.seed,
              [finishedAt ? 'Took' : 'So far']: seconds !== undefined && duration(seconds),
              Attempts: run.attempt > 1 && run.attempt,
              Device: run.device,
              Software: Object.entries(run.software ?? {})
                .map((entry) => entry.join(' '))
                .join(', '),
              Id: <span className="font-mono text-xs">{id}</span>,
            }}
          />
        </Card>
        {options.length > 0 && (
          <Card title="Options">
            <Facts
              of={Object.fromEntries(options.map(([name, value]) => [name, setting(value)]))}
            />
          </Card>
        )}
      </Columns>
      <Card title="Log" hint={!run.log && 'Its process has printed nothing.'}>
        {run.log && <Code>{run.log}</Code>}
      </Card>
    </>
  );
}

function Progress({ of: { stage, waitingFor, progress, history } }: { of: Run }): ReactNode {
  const last = history.at(-1);
  const left =
    stage === 'training' && last && progress
      ? (last.seconds * (1 - progress)) / progress
      : undefined;
  return (
    <Card
      title={
        stage ? stage[0]!.toUpperCase() + stage.slice(1) : `Waiting for ${waitingFor ?? 'a worker'}`
      }
      hint={
        left !== undefined &&
        `Epoch ${last!.epoch}. About ${duration(left)} left, or less if it stops early.`
      }
    >
      <progress aria-label="Progress" className="w-full" value={progress ?? undefined} />
    </Card>
  );
}

function Losses({ of: history }: { of: Run['history'] }): ReactNode {
  const legend = [
    { label: 'training', colour: GREY },
    { label: 'validation', colour: colourAt(0) },
  ];
  const marks = (['loss', 'validationLoss'] as const).map((y, i) =>
    line(history, {
      x: 'epoch',
      y,
      ...strokeOf(legend[i]!),
      marker: history.length < 40 ? 'dot' : null,
    }),
  );
  const whole = (epoch: number): string => (Number.isInteger(epoch) ? String(epoch) : '');
  return (
    <Card
      title="Loss"
      hint="Lower is better. The version keeps the epoch with the lowest validation loss."
    >
      <Chart
        label="Loss by epoch"
        legend={legend}
        options={{
          height: 280,
          x: { label: 'Epoch', tickFormat: whole },
          y: { label: 'Loss', nice: true },
          marks,
        }}
      />
    </Card>
  );
}
