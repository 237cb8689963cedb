import { OUTPUT_FILES } from '@credence/contracts';
import { CardFormat, modelCard, SOURCE_FILE, tagsOf, type Row } from '@credence/registry';
import { Ctx, FieldResolver, registerEnumType, Resolver, Root } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { COSTLY, Takes } from '../graphql/fields.ts';
import { Promotion } from '../promotions/types.ts';
import { Comment, ModelVersion, Tag } from './types.ts';

registerEnumType(CardFormat, {
  name: 'CardFormat',
  description: 'The HTML is one file that loads nothing.',
});

/** What the registry keeps about a version, beside the version itself. */
@Resolver(() => ModelVersion)
export class VersionRecordResolver {
  @FieldResolver(() => [Tag], { description: 'By their keys.' })
  tags(@Root() version: Row.ModelVersion): Tag[] {
    return tagsOf(version);
  }

  @FieldResolver(() => [String], { description: 'Those that it holds now.' })
  async aliases(@Root() version: Row.ModelVersion, @Ctx() { loaders }: Context): Promise<string[]> {
    const all = await loaders.aliasesOfModel.load(version.modelId);
    return all.filter(({ versionId }) => versionId === version.id).map(({ name }) => name);
  }

  @FieldResolver(() => [Promotion], { description: 'Oldest first.' })
  promotions(
    @Root() version: Row.ModelVersion,
    @Ctx() { loaders }: Context,
  ): Promise<Row.Promotion[]> {
    return loaders.promotionsOfVersion.load(version.id);
  }

  @FieldResolver(() => [Comment], { description: 'Oldest first.' })
  comments(@Root() version: Row.ModelVersion, @Ctx() { loaders }: Context): Promise<Row.Comment[]> {
    return loaders.commentsOfVersion.load(version.id);
  }

  @FieldResolver(() => String, { ...COSTLY, description: 'Its model card, made from the record.' })
  card(
    @Root() version: Row.ModelVersion,
    @Ctx() { caller }: Context,
    @Takes('format', () => CardFormat, 'How it is written.', 'MARKDOWN')
    format: keyof typeof CardFormat,
  ): Promise<string> {
    return modelCard(caller.registry, version.id, format);
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: 'From which to GET its bundle. Null if it is self-reported.',
  })
  bundlePath(@Root() { id, selfReported }: Row.ModelVersion): string | null {
    return selfReported ? null : `/versions/${id}/${OUTPUT_FILES.bundle}`;
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: 'From which to GET the model file that it came with.',
  })
  sourcePath(@Root() { id, sourceSha256 }: Row.ModelVersion): string | null {
    return sourceSha256 && `/versions/${id}/${SOURCE_FILE}`;
  }
}
