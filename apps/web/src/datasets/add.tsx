import {
  DatasetAddDocument,
  UploadPreviewDocument,
  type Task,
  type UploadPreviewQuery,
} from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useOpenRun } from '../runs/submitted.ts';
import { useAddress } from '../shell/address.ts';
import { client, FIXED, useQuery } from '../shell/api.ts';
import {
  Checks,
  Entry,
  Fields,
  Folded,
  Form,
  Select,
  type Choice,
  type Values,
} from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Loaded, Warnings } from '../ui/states.tsx';
import { Upload, type Uploaded } from '../ui/upload.tsx';
import { SampleRows } from './rows.tsx';

const TASKS: Choice[] = [
  ['', 'from the labels'],
  'classification',
  'regression',
  ['super_resolution', 'super-resolution'],
];

const nameFor = (file: string): string =>
  file
    .replace(/\..*/, '')
    .replaceAll(/[^\w-]+/g, '-')
    .replace(/^[_-]+/, '')
    .slice(0, 64);

export function AddDataset(): ReactNode {
  const [upload, setUpload] = useState<Uploaded | null>(null);
  return (
    <Card title="Add a dataset">
      <Upload label="A dataset's files" onUploaded={setUpload}>
        Drop a table (CSV, Excel, Parquet or JSON), a folder of images, or a zip.
      </Upload>
      {upload && <Previewed key={upload.id} upload={upload} />}
    </Card>
  );
}

function Previewed({ upload }: { upload: Uploaded }): ReactNode {
  const { project } = useAddress();
  const [sheet, setSheet] = useState<string>();
  const preview = useQuery(UploadPreviewDocument, { project, uploadId: upload.id, sheet }, FIXED);
  return (
    <>
      <Loaded of={preview} waiting="Reading its first rows…">
        {({ uploadPreview }) => <Choices upload={upload} sheet={sheet} preview={uploadPreview} />}
      </Loaded>
      {preview.error?.message.includes('sheet') && (
        <Form action="Read that sheet" onSubmit={({ text }) => setSheet(text('sheet'))}>
          <Fields>
            <Entry required label="Sheet" name="sheet" />
          </Fields>
        </Form>
      )}
    </>
  );
}

function Choices({
  upload,
  sheet,
  preview,
}: {
  upload: Uploaded;
  sheet: string | undefined;
  preview: UploadPreviewQuery['uploadPreview'];
}): ReactNode {
  const { project } = useAddress();
  const openRun = useOpenRun();
  const { columns, images } = preview;
  // No guess, as a wrong label would train without complaint.
  const [label, setLabel] = useState(preview.label ?? '');
  const optional: Choice[] = [['', 'none'], ...columns];
  async function add({ text, all }: Values): Promise<void> {
    const implied = preview.label ?? undefined;
    const submitted = await client.mutate(DatasetAddDocument, {
      input: {
        project,
        sheet,
        uploadId: upload.id,
        name: text('name')!,
        label: label === implied ? undefined : label || undefined,
        task: text('task') as Task | undefined,
        group: text('group'),
        time: text('time'),
        drop: [...all('drop'), ...(implied && !label ? [implied] : [])],
        keep: all('keep'),
        holdOut: text('holdOut')
          ?.split(',')
          .map((value) => value.trim()),
      },
    });
    openRun(submitted);
  }
  return (
    <Form action="Add the dataset" onSubmit={add}>
      <Warnings of={preview.warnings} />
      <SampleRows names={columns} rows={preview.rows} label={label} />
      <Fields>
        <Entry
          required
          label="Name"
          name="name"
          defaultValue={nameFor(upload.name)}
          hint="A name that is in use gets a new version."
        />
        <Select
          label="Label"
          of={[['', 'none: only to test as unfamiliar'], ...columns]}
          value={label}
          onChange={({ target }) => setLabel(target.value)}
          hint="The column that models are to predict."
        />
        <Select
          label="Task"
          name="task"
          of={TASKS}
          hint="Text, or a few whole numbers, means classes."
        />
      </Fields>
      <Folded title="Splits and columns">
        <Fields>
          <Select
            label="Group"
            name="group"
            of={optional}
            hint="Rows that agree in it share a split."
          />
          <Select
            label="Time"
            name="time"
            of={optional}
            hint="Train on the earliest rows, and test on the latest."
          />
          <Entry
            label="Hold out"
            name="holdOut"
            hint="Classes or groups, with commas, to become an OOD set."
          />
        </Fields>
        <Checks label="Leave out" name="drop" of={images ? [] : columns} />
        <Checks
          label="Keep, even if it looks useless or leaky"
          name="keep"
          of={images ? [] : columns}
        />
      </Folded>
    </Form>
  );
}
