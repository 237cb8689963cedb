'use client';

import {
  MethodsDocument,
  ModelTrainDocument,
  RunGroupTrainDocument,
  type MethodsQuery,
} from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { client, FIXED, useQuery } from '../shell/api.ts';
import { Entry, Fields, Folded, Form, Select, type Values } from '../ui/form.tsx';
import { Card, Heading } from '../ui/layout.tsx';
import { modelOf, To } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { useDatasetQuery, useVersions, type DatasetChoice } from './choices.ts';
import {
  datasetChoices,
  OodSets,
  OPTION,
  OptionFields,
  Rates,
  ratesOf,
  versionChoices,
} from './fields.tsx';
import { useOpenRun } from './submitted.ts';

type Presets = Record<string, Record<'tables' | 'images', Record<string, unknown>>>;

export function TrainPage(): ReactNode {
  const methods = useQuery(MethodsDocument, {}, FIXED);
  const all = useDatasetQuery();
  const datasets = all.data?.filter(({ profile }) => profile.task !== null) ?? [];
  return (
    <>
      <Heading
        title="Train a version"
        hint="It is measured on the dataset's test split when it has been trained."
        actions={
          <To page="import" className="button">
            Import one instead
          </To>
        }
      />
      <Card title="What to train">
        <Loaded of={{ data: all.data && methods.data, error: methods.error ?? all.error }}>
          {(found) =>
            datasets.length > 0 ? (
              <Training methods={found.methods} datasets={datasets} />
            ) : (
              <p className="text-muted">
                Training needs data with labels. <To page="datasets">Add a dataset</To>.
              </p>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}

function Training({
  methods,
  datasets,
}: {
  methods: MethodsQuery['methods'];
  datasets: DatasetChoice[];
}): ReactNode {
  const { project, query, go } = useAddress();
  const openRun = useOpenRun();
  const [chosen, choose] = useState({
    dataset: query.get('dataset'),
    base: query.get('base'),
    method: '',
    preset: '',
  });
  const dataset =
    datasets.find(({ reference }) => reference === chosen.dataset) ??
    datasets.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt))[0]!;
  const { task, images } = dataset.profile;
  const bases = useVersions().filter(
    ({ manifest, selfReported }) => manifest.task === task && !selfReported,
  );
  const base = bases.find(({ reference }) => reference === chosen.base)?.reference;
  const fitting = methods.filter(
    ({ tasks, needsBase }) => tasks.includes(task!) && needsBase === Boolean(base),
  );
  const method = fitting.find(({ name }) => name === chosen.method) ?? fitting[0];
  const presets = (method?.presets ?? {}) as Presets;
  const preset = chosen.preset in presets ? chosen.preset : '';
  const bound = (name: keyof typeof chosen, value = ''): object => ({
    value,
    onChange: ({ target }: { target: HTMLSelectElement }) =>
      choose({ ...chosen, [name]: target.value }),
  });

  async function train(values: Values): Promise<void> {
    const { text, number, all, under } = values;
    const input = {
      project,
      base,
      model: text('model')!,
      dataset: dataset.reference,
      method: method?.name,
      preset: preset || undefined,
      options: under(OPTION),
      ood: all('ood'),
      seed: number('seed'),
      gpu: text('device') === 'gpu',
      ...ratesOf(values),
    };
    const seeds = number('seeds') ?? 1;
    if (seeds === 1) return openRun(await client.mutate(ModelTrainDocument, { input }));
    await client.mutate(RunGroupTrainDocument, { input: { ...input, seeds } });
    go('runs', { target: input.model });
  }
  return (
    <Form action="Train" onSubmit={train}>
      <Fields>
        <Select
          label="Dataset"
          of={datasetChoices(datasets)}
          {...bound('dataset', dataset.reference)}
        />
        <Entry
          required
          label="Model"
          name="model"
          defaultValue={query.get('model') ?? (chosen.base && modelOf(chosen.base)) ?? ''}
          hint="A name that is in use gets a new version."
        />
        <Select
          label="Base"
          of={[['', 'none: train a new network'], ...versionChoices(bases)]}
          {...bound('base', base)}
          hint="A version to add uncertainty to. It is left as it is."
        />
        <Select
          label="Method"
          of={fitting.map(({ name }) => name)}
          {...bound('method', method?.name)}
          hint={method?.description ?? 'This task needs a base. Import one, and choose it here.'}
        />
        {Object.keys(presets).length > 0 && (
          <Select
            label="Preset"
            of={[['', 'none'], ...Object.keys(presets)]}
            {...bound('preset', preset)}
            hint="Other defaults for the options below."
          />
        )}
      </Fields>
      <OodSets beside={dataset.reference} />
      {method && (
        <div key={method.name} className="space-y-3">
          <h3 className="font-semibold">Options of {method.name}</h3>
          <OptionFields
            of={method.options}
            preset={presets[preset]?.[images ? 'images' : 'tables']}
          />
        </div>
      )}
      <Folded title="Seeds, rates and device">
        <Fields>
          <Entry
            label="Seed"
            name="seed"
            type="number"
            placeholder="0"
            hint="On the CPU, the same seed gives the same version."
          />
          <Entry
            label="Seeds"
            name="seeds"
            type="number"
            min={1}
            placeholder="1"
            hint="Trains this many, to show how much is luck."
          />
          <Rates />
          <Select
            label="Device"
            name="device"
            of={[
              ['', 'any'],
              ['gpu', 'a GPU'],
            ]}
            hint="With a GPU, the run waits for a worker that has one."
          />
        </Fields>
      </Folded>
    </Form>
  );
}
