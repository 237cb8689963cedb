import { ComparisonEvaluateDocument } from '@credence/client';
import { useState, type ReactNode } from 'react';

import { waitForAll } from '../runs/submitted.ts';
import { client, refresh } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import type { Compared, Overview } from './address.ts';

/** Whether some version could still be measured on an OOD set that is asked for, or that another has. */
export function lacksOod({ entries, sections }: Overview, asked: string[]): boolean {
  const measured = sections.filter(({ ood }) => ood);
  return entries.some(
    ({ version }, entry) =>
      // Credence cannot run a self-reported version.
      !version.selfReported &&
      (asked.some((name) => !measured.some(({ ood }) => ood === name)) ||
        measured.some(({ rows }) => rows[0]!.cells[entry]!.reason?.startsWith('Not evaluated'))),
  );
}

export function EvaluateMissing({
  compared,
  ood,
}: {
  compared: Compared;
  ood: string[];
}): ReactNode {
  const [progress, setProgress] = useState('');
  const mayWrite = useMay('write');
  async function evaluate(): Promise<void> {
    await waitForAll(
      await client.mutate(ComparisonEvaluateDocument, { input: { ...compared, ood } }),
      setProgress,
    );
    await refresh();
  }
  return (
    <Card
      title="Some evaluations are missing"
      hint={`Versions compare only on rows that all of them were measured on. ${mayWrite ? '' : 'Ask a contributor to open this link and run them.'}`}
    >
      {mayWrite && (
        <Form
          action="Run the missing evaluations"
          onSubmit={evaluate}
          others={<output className="text-muted">{progress}</output>}
        />
      )}
    </Card>
  );
}
