import { ComparisonEvaluateDocument, type QueuedFragment } from '@credence/client';
import { useState, type ReactNode } from 'react';

import { client, refresh } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import type { Compared } from './address.ts';

/** Waits for some evaluations, and says how far they are. */
export async function waitForAll(
  { runs }: QueuedFragment,
  tell: (text: string) => void,
): Promise<void> {
  for (const [i, { id }] of runs!.entries())
    await client.waitForRun(id, ({ stage }) =>
      tell(`Evaluation ${i + 1} of ${runs!.length}: ${stage ?? 'waiting for a worker'}…`),
    );
  tell('');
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
