'use client';

import {
  formatPercent,
  PolicyDocument,
  PolicyRemoveDocument,
  type PolicyFactsFragment,
} from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { change, useQuery } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';
import { Entry } from '../ui/form.tsx';
import { Card, Facts, Heading } from '../ui/layout.tsx';
import { DatasetLink } from '../ui/links.tsx';
import { Loaded } from '../ui/states.tsx';
import { when } from '../ui/text.ts';
import { PolicyEditor, type Slot } from './policy-editor.tsx';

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
              <PolicyEditor key={policy?.revision?.createdAt} slot={slot} rules={policy?.rules} />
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
          'Operating point': `${formatPercent(falseAlarmRate)} false alarms, ${formatPercent(1 - alpha)} coverage${targetError ? `, at most ${formatPercent(targetError)} of accepted rows wrong` : ''}`,
        }}
      />
    </Card>
  );
}
