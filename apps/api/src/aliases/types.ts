import { MoveKind, type Row } from '@credence/registry';
import { Ctx, InputType, ObjectType, registerEnumType, Root } from 'type-graphql';

import { Authored } from '../graphql/authored.ts';
import { ProjectInput, VersionInput } from '../graphql/common.ts';
import { loadIf, type Context } from '../graphql/context.ts';
import { Has, MayHave } from '../graphql/fields.ts';
import { ModelVersion } from '../models/types.ts';
import { Promotion } from '../promotions/types.ts';

registerEnumType(MoveKind, { name: 'MoveKind', description: 'How an alias moved.' });

@ObjectType({ description: 'A name that points at one version of a model.' })
export class Alias {
  @Has(() => String, 'What follows `MODEL@`.') name!: string;
  @Has(() => ModelVersion, 'Its holder.')
  version(@Root() alias: Row.Alias, @Ctx() { loaders }: Context): Promise<Row.ModelVersion> {
    return loaders.modelVersion.load(alias.versionId);
  }
}

@ObjectType({ description: "A step in an alias's history, which never changes." })
export class AliasMove extends Authored {
  @Has(() => String, 'The one that moved.') alias!: string;
  @Has(() => MoveKind, 'How it moved.') kind!: MoveKind;
  @MayHave(() => String, 'As given, or that of an override.') reason!: string | null;
  @MayHave(() => ModelVersion, 'The holder from then on. Null if the alias was removed.')
  version(
    @Root() move: Row.AliasMove,
    @Ctx() { loaders }: Context,
  ): Promise<Row.ModelVersion> | null {
    return loadIf(loaders.modelVersion, move.versionId);
  }
  @MayHave(() => Promotion, 'The one that approved the version, for a rollback too.')
  promotion(
    @Root() move: Row.AliasMove,
    @Ctx() { loaders }: Context,
  ): Promise<Row.Promotion> | null {
    return loadIf(loaders.promotion, move.promotionId);
  }
}

@InputType({ description: "One of a model's aliases." })
export class AliasInput extends ProjectInput {
  @Has(() => String, "The model's name.") model!: string;
  @Has(() => String, 'Such as `production`.') alias!: string;
}

@InputType({ description: 'Where an alias is to point.' })
export class AliasSetInput extends VersionInput {
  @Has(() => String, 'One that has no policy.') alias!: string;
  @MayHave(() => String, 'For the record.') reason?: string | null;
}

@InputType({ description: 'An alias to take back.' })
export class AliasRollBackInput extends AliasInput {
  @MayHave(() => String, 'An earlier approved holder. By default, the one before this.') to?:
    | string
    | null;
  @MayHave(() => String, 'For the record.') reason?: string | null;
}
