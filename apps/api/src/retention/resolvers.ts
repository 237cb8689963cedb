import {
  archiveDatasetVersion,
  archiveModelVersion,
  deleteDatasetVersion,
  deleteModelVersion,
  GRACE_HOURS,
  reclaimStorage,
} from '@credence/registry';
import { Ctx, Float, InputType, Int, Mutation, ObjectType, Resolver } from 'type-graphql';

import { DatasetVersion } from '../datasets/types.ts';
import { ProjectArg, ProjectInput } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Has, Input, MayHave, Takes } from '../graphql/fields.ts';
import { DeletedPayload, Payload, payload, payloadOf, payloadWith } from '../graphql/payloads.ts';
import { ModelVersionPayload } from '../models/types.ts';

@InputType({ description: 'A version, by its number.' })
class NumberedInput extends ProjectInput {
  @Has(() => String, '`NAME@N`.') version!: string;
}

@InputType({ description: 'A version to put away, or to bring back.' })
class ArchiveInput extends NumberedInput {
  @Has(() => Boolean, 'False restores it.', true) archived!: boolean;
}

@ObjectType({ description: 'What was removed from the object store.' })
class StorageReclaimPayload extends Payload {
  @MayHave(() => Int, 'How many.') objects?: number;
  @MayHave(() => Float, 'Their size.') bytes?: number;
}

const DatasetVersionPayload = payloadOf('DatasetVersion', 'version', () => DatasetVersion);

@Resolver()
export class RetentionResolver {
  @Mutation(() => ModelVersionPayload, {
    description:
      'Takes a version out of lists and out of use, unless the record depends on it. Needs a contributor.',
  })
  versionArchive(
    @Ctx() { caller }: Context,
    @Input(() => ArchiveInput) input: ArchiveInput,
  ): Promise<Payload> {
    return payload('version', () => archiveModelVersion(caller, input));
  }

  @Mutation(() => DeletedPayload, {
    description:
      'Deletes a version and its evaluations for good, unless the record depends on it. Needs an admin.',
  })
  versionDelete(
    @Ctx() { caller }: Context,
    @Input(() => NumberedInput) input: NumberedInput,
  ): Promise<Payload> {
    return payload('deleted', () => deleteModelVersion(caller, input.project, input.version));
  }

  @Mutation(() => DatasetVersionPayload, {
    description: 'As `versionArchive`, for a dataset. Needs a contributor.',
  })
  datasetVersionArchive(
    @Ctx() { caller }: Context,
    @Input(() => ArchiveInput) input: ArchiveInput,
  ): Promise<Payload> {
    return payload('version', () => archiveDatasetVersion(caller, input));
  }

  @Mutation(() => DeletedPayload, {
    description: 'As `versionDelete`, for a dataset. Needs an admin.',
  })
  datasetVersionDelete(
    @Ctx() { caller }: Context,
    @Input(() => NumberedInput) input: NumberedInput,
  ): Promise<Payload> {
    return payload('deleted', () => deleteDatasetVersion(caller, input.project, input.version));
  }

  @Mutation(() => StorageReclaimPayload, {
    description:
      'Removes the objects of what was deleted, if nothing else refers to them. After a week that happens by itself. Needs an admin.',
  })
  storageReclaim(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('graceHours', () => Float, 'How long ago it must have been deleted.', GRACE_HOURS)
    graceHours: number,
  ): Promise<Payload> {
    return payloadWith(() => reclaimStorage(caller, project, graceHours));
  }
}
