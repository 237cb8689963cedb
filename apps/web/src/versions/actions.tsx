import {
  AliasSetDocument,
  FileScoreDocument,
  PromotionEvaluateDocument,
  PromotionRequestDocument,
  VersionEvaluateDocument,
  type EvaluatedSplit,
  type ResultFormat,
} from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useDatasets } from '../runs/choices.ts';
import { datasetChoices, OodSets, Rates, ratesOf } from '../runs/fields.tsx';
import { useOpenRun, waitForAll } from '../runs/submitted.ts';
import { useAddress } from '../shell/address.ts';
import { change, client } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
import { Check, Entry, Fields, Folded, Select, Writing, type Values } from '../ui/form.tsx';
import { To } from '../ui/links.tsx';
import { Upload, uploadIdOf } from '../ui/upload.tsx';
import type { Version } from './version.ts';

export function VersionActions({
  version,
  guarded,
}: {
  version: Version;
  guarded: string[];
}): ReactNode {
  const { project } = useAddress();
  const { reference, model, selfReported } = version;
  const mayChange = useMay('write') && !version.archivedAt;
  const holder = model.aliases.find(({ name }) => guarded.includes(name))?.version.reference;
  const rival = holder === reference ? undefined : holder;
  return (
    <>
      <To page="compare" with={{ v: rival ? [rival, reference] : [reference] }} className="button">
        {rival ? `Compare with ${rival}` : 'Compare'}
      </To>
      {mayChange && !selfReported && (
        <>
          <Evaluate version={version} />
          <ScoreFile version={reference} />
        </>
      )}
      {mayChange && (
        <Action
          label="Set an alias"
          title={`Point an alias at ${reference}`}
          onSubmit={({ text }) =>
            change(AliasSetDocument, {
              input: { project, version: reference, alias: text('alias')! },
            })
          }
        >
          <Entry
            required
            label="Alias"
            name="alias"
            placeholder="staging"
            hint="One that has no policy. It moves at once."
          />
        </Action>
      )}
      {mayChange && guarded.length > 0 && <Promote version={version} aliases={guarded} />}
    </>
  );
}

function Promote({
  version: { reference: version, selfReported },
  aliases,
}: {
  version: Version;
  aliases: string[];
}): ReactNode {
  const { project, go } = useAddress();
  const [progress, setProgress] = useState('');
  const mayOverride = useMay('administer');
  async function request({ text }: Values): Promise<void> {
    const input = { project, version, alias: text('alias')! };
    const override = text('override');
    if (!selfReported && !override)
      await waitForAll(await client.mutate(PromotionEvaluateDocument, { input }), setProgress);
    const { promotion } = await change(PromotionRequestDocument, {
      input: { ...input, override, comment: text('comment') },
    });
    go('review', { id: promotion!.number });
  }
  return (
    <Action
      label="Request promotion"
      className="button-main"
      title={`Promote ${version}`}
      confirm="Check the gates and ask"
      onSubmit={request}
    >
      <Select
        label="Alias"
        name="alias"
        of={aliases}
        hint="Any evaluation that its policy needs is run first."
      />
      <Writing label="For the reviewers" name="comment" />
      {mayOverride && (
        <Folded title="In an emergency">
          <Entry
            label="Reason to override"
            name="override"
            hint="The alias then moves at once, with no gates and no approval, and this goes on record."
          />
        </Folded>
      )}
      {progress && <output className="block text-muted">{progress}</output>}
    </Action>
  );
}

function Evaluate({ version }: { version: Version }): ReactNode {
  const { project } = useAddress();
  const openRun = useOpenRun();
  const [dataset, setDataset] = useState(version.trainedOn!.reference);
  const datasets = useDatasets().filter(({ profile }) => profile.task !== null);
  async function evaluate(values: Values): Promise<void> {
    const input = {
      project,
      dataset,
      version: version.reference,
      split: values.text('split') as EvaluatedSplit,
      ood: values.all('ood'),
      ...ratesOf(values),
    };
    openRun(await client.mutate(VersionEvaluateDocument, { input }));
  }
  return (
    <Action label="Evaluate" title={`Measure ${version.reference}`} onSubmit={evaluate}>
      <Select
        label="Dataset"
        of={datasetChoices(datasets)}
        value={dataset}
        onChange={({ target }) => setDataset(target.value)}
      />
      <Select label="Rows" name="split" of={[['test', 'test split'], 'all']} />
      <OodSets beside={dataset} />
      <Folded title="Rates">
        <Rates />
      </Folded>
    </Action>
  );
}

function ScoreFile({ version }: { version: string }): ReactNode {
  const { project } = useAddress();
  const openRun = useOpenRun();
  async function score(values: Values): Promise<void> {
    const { text } = values;
    const input = {
      project,
      version,
      uploadId: uploadIdOf(values),
      name: text('uploadName'),
      format: text('format') as ResultFormat,
      time: text('time'),
      explain: text('explain') !== undefined,
    };
    openRun(await client.mutate(FileScoreDocument, { input }));
  }
  return (
    <Action
      label="Score a file"
      title={`Score a file with ${version}`}
      confirm="Score"
      onSubmit={score}
    >
      <Upload label="A file to score">Drop a table, or images.</Upload>
      <Fields>
        <Select label="Results as" name="format" of={['CSV', 'PARQUET', 'JSON']} />
        <Entry label="Time column" name="time" hint="To see the verdicts over time." />
      </Fields>
      <Check label="Explain each row" name="explain" />
    </Action>
  );
}
