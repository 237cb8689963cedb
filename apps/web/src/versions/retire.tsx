import type { VersionArchiveDocument, VersionDeleteDocument } from '@credence/client';
import type { ReactNode } from 'react';

import { useAddress } from '../shell/address.ts';
import { change, client } from '../shell/api.ts';
import { useMay } from '../shell/session.ts';
import { Action } from '../ui/action.tsx';

interface Props {
  version: string;
  archived: boolean;
  archive: typeof VersionArchiveDocument;
  remove: typeof VersionDeleteDocument;
  /** The page to go to once it is deleted. */
  list: string;
}

/** For a model's version or a dataset's. Deleting is offered only once it is archived. */
export function Retire({ version, archived, archive, remove, list }: Props): ReactNode {
  const { project, go } = useAddress();
  const [mayWrite, mayDelete] = [useMay('write'), useMay('administer')];
  const verb = archived ? 'Restore' : 'Archive';
  async function erase(): Promise<void> {
    await client.mutate(remove, { input: { project, version } });
    go(list);
  }
  return (
    <>
      {mayWrite && (
        <Action
          label={verb}
          title={`${verb} ${version}?`}
          onSubmit={() => change(archive, { input: { project, version, archived: !archived } })}
        >
          <p>While it is archived it is left out of lists, and nothing new can use it.</p>
        </Action>
      )}
      {mayDelete && archived && (
        <Action
          label="Delete"
          title={`Delete ${version}?`}
          confirm="Delete it for good"
          onSubmit={erase}
        >
          <p>Its evaluations go with it. This cannot be undone.</p>
        </Action>
      )}
    </>
  );
}
