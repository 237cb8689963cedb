import type { Preview } from '@credence/contracts';
import { previewUpload } from '@credence/registry';
import { GraphQLJSON } from 'graphql-scalars';
import { Ctx, ID, ObjectType, Query, Resolver } from 'type-graphql';

import { ProjectArg } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { COSTLY, Has, MayHave, MayTake, Takes } from '../graphql/fields.ts';

@ObjectType({ description: "An upload's first rows, as they are written." })
class UploadPreview {
  @Has(() => [String], 'Their names.') columns!: string[];
  @Has(() => GraphQLJSON, 'Each is a list of text or null.') rows!: unknown;
  @MayHave(() => String, 'The column that the layout of the files makes the label.') label!:
    | string
    | null;
  @Has(() => Boolean, 'Whether each row is an image.') images!: boolean;
  @Has(() => [String], 'What was skipped.') warnings!: string[];
}

@Resolver()
export class UploadPreviewResolver {
  @Query(() => UploadPreview, {
    ...COSTLY,
    description: 'For choosing the options of `datasetAdd`. Needs a contributor.',
  })
  uploadPreview(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('uploadId', () => ID, 'One that no run has used.') id: string,
    @MayTake('sheet', () => String, 'Of a workbook with several tables.') sheet?: string | null,
  ): Promise<Preview> {
    return previewUpload(caller, project, id, sheet ?? null);
  }
}
