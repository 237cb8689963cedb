'use client';

import { ModelImportDocument, PredictionsReportDocument } from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { client } from '../shell/api.ts';
import { Entry, Fields, Folded, Form, Select, type Values } from '../ui/form.tsx';
import { Card, Heading } from '../ui/layout.tsx';
import { Upload, uploadIdOf } from '../ui/upload.tsx';
import { useDatasets, useGlossary } from './choices.ts';
import { datasetChoices, OodSets, OPTION, OptionFields, Rates, ratesOf } from './fields.tsx';
import { useOpenRun } from './submitted.ts';

export function ImportPage(): ReactNode {
  const { project } = useAddress();
  const openRun = useOpenRun();
  const datasets = datasetChoices(useDatasets().filter(({ profile }) => profile.task !== null));
  const { importOptions } = useGlossary();
  const [dataset, setDataset] = useState('');
  const common = (values: Values): { project: string; model: string; uploadId: string } => ({
    project,
    model: values.text('model')!,
    uploadId: uploadIdOf(values),
    ...ratesOf(values),
  });

  async function importModel(values: Values): Promise<void> {
    const input = {
      ...common(values),
      dataset,
      ood: values.all('ood'),
      options: values.under(OPTION),
    };
    openRun(await client.mutate(ModelImportDocument, { input }));
  }
  async function report(values: Values): Promise<void> {
    const input = { ...common(values), dataset: values.text('dataset') };
    openRun(await client.mutate(PredictionsReportDocument, { input }));
  }
  const model = (
    <Entry required label="Model" name="model" hint="A name that is in use gets a new version." />
  );
  return (
    <>
      <Heading
        title="Bring a model from elsewhere"
        hint="It is measured at once, and can then be compared and promoted like any other."
      />
      <Card title="Its network" hint="No code in a model file ever runs.">
        <Form action="Import" onSubmit={importModel}>
          <Upload label="A model's files">
            Drop an ONNX or Keras file, or a TensorFlow.js model.json, with any files of weights.
          </Upload>
          <Fields>
            {model}
            <Select
              required
              label="Dataset"
              of={[['', '…'], ...datasets]}
              value={dataset}
              onChange={({ target }) => setDataset(target.value)}
              hint="Rows like those that it was trained on."
            />
          </Fields>
          <OodSets beside={dataset} />
          <Folded title="How it reads its input, and rates">
            <OptionFields of={importOptions} />
            <Fields>
              <Rates />
            </Fields>
          </Folded>
        </Form>
      </Card>
      <Card
        title="Or only its predictions"
        hint="The version is marked as self-reported, and Credence cannot run it."
      >
        <Form action="Report" onSubmit={report}>
          <Upload label="A file of predictions">
            Drop a table with label, a p_CLASS column for each class, and any score_NAME, id, group
            and ood.
          </Upload>
          <Fields>
            {model}
            <Select
              label="Dataset"
              name="dataset"
              of={[['', 'none'], ...datasets]}
              hint="Gives the labels. Rows are joined to it by id."
            />
          </Fields>
        </Form>
      </Card>
    </>
  );
}
