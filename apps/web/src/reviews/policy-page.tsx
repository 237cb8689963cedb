'use client';

import {
  PolicyDocument,
  PolicyRemoveDocument,
  PolicySetDocument,
  type EvaluatedSplit,
  type PolicyFactsFragment,
} from '@credence/client';
import { useState, type ReactNode } from 'react';

import { useDatasets } from '../runs/choices.ts';
import { datasetChoices, Rates, ratesOf } from '../runs/fields.tsx';
import { useAddress } from '../shell/address.ts';
import { change, useQuery } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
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
import { Card, Facts, Heading } from '../ui/layout.tsx';
import { DatasetLink } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { percent, when } from '../ui/text.ts';
import { GateEditor, gatesOf } from './gates.tsx';

interface Slot {
  project: string;
  model: string;
  alias: string;
}

export function PolicyPage(): ReactNode {
  const { project, query } = useAddress();
  const slot = {
    project,
    model: query.get('model') ?? '*',
    alias: query.get('alias') ?? 'production',
  };
  const found = useQuery(PolicyDocument, slot, { revalidateOnFocus: false });
  const mayEdit = useMay('administer');
  return (
    <>
      <Heading
        title={`Policy of ${slot.model === '*' ? `${slot.alias}, for every model` : `${slot.model}@${slot.alias}`}`}
        hint="What a version must show before the alias may point at it. Only an admin changes it."
      />
      <Loaded of={found}>
        {({ policy }) => (
          <>
            {policy ? (
              <InForce policy={policy} slot={slot} />
            ) : (
              <Card title="It has none" hint="Any contributor can move this alias." />
            )}
            {mayEdit && (
              <Editor key={policy?.revision?.createdAt} slot={slot} rules={policy?.rules} />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function InForce({
  policy: { model, rules, revision },
  slot,
}: {
  policy: PolicyFactsFragment;
  slot: Slot;
}): ReactNode {
  const { falseAlarmRate, alpha, targetError } = rules.operatingPoint;
  const removal = useMay('administer') && revision && model === slot.model && (
    <Action
      label="Remove"
      title="Remove this policy?"
      onSubmit={({ text }) =>
        change(PolicyRemoveDocument, { input: { ...slot, reason: text('reason')! } })
      }
    >
      <Entry required label="Reason" name="reason" hint="For the record." />
    </Action>
  );
  return (
    <Card
      title="In force"
      hint={
        revision
          ? `Set ${when(revision.createdAt)} by ${revision.createdBy.handle}${model === slot.model ? '' : ', for every model'}. ${revision.reason ?? ''}`
          : 'The default.'
      }
      actions={removal}
    >
      <Facts
        of={{
          'Measured on': rules.dataset ? (
            <>
              <DatasetLink to={rules.dataset.reference} />, {rules.split} rows
            </>
          ) : (
            'any dataset'
          ),
          'OOD sets': rules.ood.map(({ reference }) => reference).join(', '),
          Gates:
            rules.gates.length > 0 ? (
              <ul className="list-inside list-disc">
                {rules.gates.map(({ rule }) => (
                  <li key={rule}>{rule}</li>
                ))}
              </ul>
            ) : (
              'only that it has been evaluated'
            ),
          Approvals: rules.approvals,
          'Self-reported evidence': rules.allowSelfReported ? 'accepted' : 'refused',
          'Operating point': `${percent(falseAlarmRate)} false alarms, ${percent(1 - alpha)} coverage${targetError ? `, at most ${percent(targetError)} of accepted rows wrong` : ''}`,
        }}
      />
    </Card>
  );
}

function Editor({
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
