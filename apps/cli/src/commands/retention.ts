import {
  StorageReclaimDocument,
  type VersionArchiveDocument,
  type VersionDeleteDocument,
} from '@credence/client';
import { plural } from '@credence/contracts';
import type { Command } from 'commander';

import { connect } from '../connect.ts';
import { inProject, number, type CommonOptions } from '../options.ts';
import { megabytes, print } from '../terminal/output.ts';

/** `archive`, `restore` and `delete`, which are alike for models and for datasets. */
export function retentionCommands(
  archive: typeof VersionArchiveDocument,
  remove: typeof VersionDeleteDocument,
): Command[] {
  const archiving = (name: string, description: string, archived: boolean): Command =>
    inProject(name, description)
      .argument('<version>', 'NAME@N')
      .action(async (version: string, options: CommonOptions) => {
        const changed = await connect().mutate(archive, {
          input: { project: options.project, version, archived },
        });
        print(
          options,
          { version: changed.version!.reference, archived },
          () => `${archived ? 'Archived' : 'Restored'} ${version}.`,
        );
      });
  return [
    archiving('archive', 'take a version out of lists and out of use', true),
    archiving('restore', 'bring an archived version back', false),
    inProject(
      'delete',
      'delete a version and its evaluations for good, unless the record depends on it',
    )
      .argument('<version>', 'NAME@N')
      .action(async (version: string, options: CommonOptions) => {
        const { deleted } = await connect().mutate(remove, {
          input: { project: options.project, version },
        });
        print(
          options,
          { deleted },
          () => `Deleted ${deleted}. Its storage is reclaimed in a week.`,
        );
      }),
  ];
}

export const reclaim = inProject(
  'reclaim',
  'free the storage of what was deleted, sooner than after a week',
)
  .requiredOption('--grace-hours <n>', 'how long ago it must have been deleted', number)
  .action(async (options: CommonOptions & { graceHours: number }) => {
    const { project, graceHours } = options;
    const { objects, bytes } = await connect().mutate(StorageReclaimDocument, {
      project,
      graceHours,
    });
    print(
      options,
      { objects, bytes },
      () => `Removed ${plural(objects!, 'object')} (${megabytes(bytes!)}).`,
    );
  });
