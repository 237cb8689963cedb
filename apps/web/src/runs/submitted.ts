import type { QueuedFragment, SubmittedFragment } from '@credence/client';

import { useAddress } from '../shell/address.ts';
import { client } from '../shell/api.ts';

/** Goes to the page of a run that a mutation has just started. */
export function useOpenRun(): (submitted: SubmittedFragment) => void {
  const { go } = useAddress();
  return ({ run }) => go('run', { id: run!.id });
}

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
