import { PolicySetDocument, type EvaluatedSplit, type PolicyFactsFragment } from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useDatasets } from '../runs/choices.ts';
import { datasetChoices, Rates, ratesOf } from '../runs/fields.tsx';
import { change } from '../shell/api.ts';
import {
  Check,
  Checks,
  Entry,
  Fields,
  Form,
  Select,
  type Choice,
  type Values,
} from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { GateEditor, gatesOf } from './gates.tsx';

export interface Slot {
  project: string;
  model: string;
  alias: string;
}

export function PolicyEditor({
  slot,
  rules,
}: {
  slot: Slot;
  rules: PolicyFactsFragment['rules'] | undefined;
}): ReactNode {
  const datasets = useDatasets();
  const pinned = rules?.dataset?.reference;
  const [dataset, setDataset] = useState(pinned ?? '');
  const ood = rules?.ood.map(({ reference }) => reference) ?? [];
  // A pinned dataset stays on offer, and so stays pinned, even if it is too old to be listed.
  const others = datasetChoices(
    datasets.filter(({ reference, profile }) => profile.task !== null && reference !== pinned),
  );
  const first: Choice = pinned ?? ['', 'any, which allows no gates'];
  const sets = [...new Set([...ood, ...datasets.map(({ reference }) => reference)])].filter(
    (each) => dataset && each !== dataset,
  );
  async function save(values: Values): Promise<void> {
    const { text, number, all } = values;
    const input = {
      ...slot,
      replace: true,
      dataset: dataset || undefined,
      split: text('split') as EvaluatedSplit,
      ood: all('ood'),
      gates: gatesOf(values),
      approvals: number('approvals'),
      allowSelfReported: text('selfReported') !== undefined,
      targetError: number('targetError') ?? 0,
      reason: text('reason'),
      ...ratesOf(values),
    };
    await change(PolicySetDocument, { input });
    scrollTo({ top: 0 });
  }
  return (
    <Card
      title="Change it"
      hint="Requests that are waiting are checked again, and their approvals lapse."
    >
      <Form action="Save the policy" onSubmit={save}>
        <Fields>
          <Select
            label="Dataset"
            of={[first, ...others]}
            value={dataset}
            onChange={({ target }) => setDataset(target.value)}
            hint="Pinned by its hash."
          />
          <Select
            label="Rows"
            name="split"
            of={[['test', 'test split'], 'all']}
            defaultValue={rules?.split}
          />
          <Entry
            required
            label="Approvals"
            name="approvals"
            type="number"
            min={0}
            step={1}
            defaultValue={rules?.approvals ?? 1}
            hint="By reviewers who neither made the version nor asked."
          />
        </Fields>
        <Checks label="OOD sets" name="ood" of={sets} ticked={ood} />
        <GateEditor
          initial={rules?.gates ?? []}
          sets={sets}
          task={datasets.find(({ reference }) => reference === dataset)?.profile.task}
        />
        <Fields>
          <Rates given={rules?.operatingPoint} />
          <Entry
            label="Target error"
            name="targetError"
            type="number"
            min={0}
            max={1}
            placeholder="none"
            defaultValue={rules?.operatingPoint.targetError ?? undefined}
            hint="The most that accepted rows may be wrong."
          />
        </Fields>
        <Check
          label="Accept self-reported predictions as evidence"
          name="selfReported"
          defaultChecked={rules?.allowSelfReported}
        />
        <Entry
          label="Reason"
          name="reason"
          hint="For the record. It is needed if there are no approvals."
        />
      </Form>
    </Card>
  );
}
