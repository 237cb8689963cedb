import { addComment, describeModel, updateVersion } from '@credence/registry';
import { Ctx, InputType, Mutation, Resolver } from 'type-graphql';

import { ProjectInput, VersionInput } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { Has, Input, MayHave } from '../graphql/fields.ts';
import { payload, payloadOf, type Payload } from '../graphql/payloads.ts';
import { TagInput } from '../search/inputs.ts';
import { Comment, Model, ModelVersionPayload } from './types.ts';

@InputType({ description: 'Changes to what is said of a version.' })
class VersionUpdateInput extends VersionInput {
  @MayHave(() => String, 'Null keeps the one that it has.') description?: string | null;
  @Has(() => [TagInput], 'To add or replace.', []) setTags!: TagInput[];
  @Has(() => [String], 'By their keys.', []) removeTags!: string[];
}

@InputType({ description: 'What is to be said of a model.' })
class ModelUpdateInput extends ProjectInput {
  @Has(() => String, 'Its name.') model!: string;
  @Has(() => String, 'What it is for, and not for. Each of its cards starts with this.')
  description!: string;
}

@InputType({ description: 'A remark on a version.' })
class CommentAddInput extends VersionInput {
  @Has(() => String, 'Plain text.') text!: string;
}

const ModelPayload = payloadOf('Model', 'model', () => Model);
const CommentPayload = payloadOf('Comment', 'comment', () => Comment);

@Resolver()
export class NotesResolver {
  @Mutation(() => ModelVersionPayload, {
    description: 'Sets tags and a description. Needs a contributor.',
  })
  versionUpdate(
    @Ctx() { caller }: Context,
    @Input(() => VersionUpdateInput) input: VersionUpdateInput,
  ): Promise<Payload> {
    return payload('version', () => updateVersion(caller, input));
  }

  @Mutation(() => ModelPayload, { description: "Sets a model's description. Needs a contributor." })
  modelUpdate(
    @Ctx() { caller }: Context,
    @Input(() => ModelUpdateInput) input: ModelUpdateInput,
  ): Promise<Payload> {
    return payload('model', () => describeModel(caller, input));
  }

  @Mutation(() => CommentPayload, { description: 'Comments on a version. Needs a contributor.' })
  commentAdd(
    @Ctx() { caller }: Context,
    @Input(() => CommentAddInput) input: CommentAddInput,
  ): Promise<Payload> {
    return payload('comment', () => addComment(caller, input));
  }
}
