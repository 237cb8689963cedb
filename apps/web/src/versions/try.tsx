import { PredictDocument } from '@credence/client';
import { useId, useState, type ReactNode } from 'react';

import type { Cells } from '../datasets/contents.ts';
import { useAddress } from '../shell/address.ts';
import { useQuery } from '../shell/api.ts';
import { Entry, Form } from '../ui/form.tsx';
import { Card, Facts } from '../ui/layout.tsx';
import { Loaded, Warnings } from '../ui/states.tsx';
import { rounded } from '../ui/text.ts';
import { Drop } from '../ui/upload.tsx';
import { explained, SampleCard, type Answer } from './sample.tsx';
import { canExplain, type Version } from './version.ts';

type Input = { cells: Cells } | { image: string };

const dataUrlOf = (file: File): Promise<string> =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(reader.result as string));
    reader.readAsDataURL(file);
  });

export function TryIt({ version }: { version: Version }): ReactNode {
  const { project } = useAddress();
  const [input, setInput] = useState<Input>();
  const question =
    input &&
    ('image' in input ? { images: [input.image] } : { rows: [Object.fromEntries(input.cells)] });
  const found = useQuery(
    PredictDocument,
    question
      ? { project, version: version.reference, explain: canExplain(version), ...question }
      : null,
    { revalidateOnFocus: false },
  );
  const { profile } = version.trainedOn!;
  return (
    <Card title="Try an input" hint="It is not stored, and no monitor counts it.">
      <div className="grid gap-6 lg:grid-cols-[2fr_1fr]">
        {profile.images ? (
          <Drop
            label="An image to try"
            onFiles={([file]) => void dataUrlOf(file!).then((image) => setInput({ image }))}
          >
            Drop an image.
          </Drop>
        ) : (
          <RowForm profile={profile} onRow={(cells) => setInput({ cells })} />
        )}
        <div aria-live="polite" className="min-w-0 space-y-3">
          {input && (
            <Loaded of={found}>
              {({ predict }) => (
                <>
                  <Said answer={predict.answers[0]!} input={input} />
                  <Warnings of={predict.warnings} />
                </>
              )}
            </Loaded>
          )}
        </div>
      </div>
    </Card>
  );
}

/** It starts as a row of the dataset. An import may also read columns that are not shown, which keep that row's values. */
function RowForm({
  profile,
  onRow,
}: {
  profile: NonNullable<Version['trainedOn']>['profile'];
  onRow: (cells: Cells) => void;
}): ReactNode {
  const id = useId();
  const [usual] = profile.sampleRows as (string | null)[][];
  const columns = profile.columns.map((column, i) => ({
    ...column,
    field: `${id}-${i}`,
    value: usual![i] ?? null,
  }));
  return (
    <Form
      action="Predict"
      onSubmit={({ text }) =>
        onRow(
          columns.map(({ name, role, field, value }) => [
            name,
            role === 'feature' ? (text(field) ?? null) : value,
          ]),
        )
      }
    >
      <div className="tiles-9 items-end gap-3">
        {columns
          .filter(({ role }) => role === 'feature')
          .map(({ name, field, value, commonest }) => (
            <div key={field}>
              <Entry
                label={name}
                name={field}
                defaultValue={value ?? ''}
                placeholder="missing"
                list={commonest.length > 0 ? field : undefined}
              />
              <datalist id={field}>
                {commonest.map((each) => (
                  <option key={each.value}>{each.value}</option>
                ))}
              </datalist>
            </div>
          ))}
      </div>
    </Form>
  );
}

function Said({ answer, input }: { answer: Answer; input: Input }): ReactNode {
  const { prediction, probabilities, interval, verdict, conformalSet, scores } = answer;
  const isImage = typeof prediction === 'string' && !probabilities;
  const sample = {
    ...explained(answer, 'cells' in input ? input.cells : []),
    title: 'Its answer',
    verdict,
    interval,
    picture: 'image' in input ? input.image : null,
    ...(isImage
      ? { maps: [{ name: 'enlarged', picture: prediction }] }
      : { prediction: String(prediction), probability: probabilities?.[prediction] ?? null }),
  };
  return (
    <>
      <SampleCard of={sample} />
      <Facts
        of={{
          'Cannot rule out':
            conformalSet && (conformalSet.join(', ') || 'no class is likely enough'),
          ...Object.fromEntries(
            Object.entries(scores).map(([name, value]) => [name, rounded(value)]),
          ),
        }}
      />
    </>
  );
}
