import { formatReference, manifest } from '@credence/contracts';
import {
  getModel,
  getModelVersion,
  listModels,
  listModelVersions,
  versionsOfModel,
  type Page,
  type PageRequest,
  type Row,
} from '@credence/registry';
import { Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';

import { Alias } from '../aliases/types.ts';
import { DatasetVersion } from '../datasets/types.ts';
import { Evaluation } from '../evaluations/types.ts';
import { ArchivedArg, MODEL_REFERENCE, NameFilter, ProjectArg } from '../graphql/common.ts';
import { connectionOf, NamedPage, VersionPage } from '../graphql/connections.ts';
import { loadIf, type Context } from '../graphql/context.ts';
import { MayTake, Takes } from '../graphql/fields.ts';
import type { ListedEvaluation } from '../graphql/loaders.ts';
import { Run } from '../runs/types.ts';
import { RankBy, RankByArg } from '../search/inputs.ts';
import { Manifest, Model, ModelVersion, ModelVersionFilter } from './types.ts';

const ModelConnection = connectionOf('Model', () => Model);
const ModelVersionConnection = connectionOf('ModelVersion', () => ModelVersion);

@Resolver(() => Model)
export class ModelResolver {
  @Query(() => ModelConnection, { description: "A project's models." })
  models(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @MayTake('filter', () => NameFilter, 'Which to list.') filter: NameFilter | null,
    @Args(() => NamedPage) page: PageRequest<'name' | 'createdAt'>,
  ): Promise<Page<Row.Model>> {
    return listModels(caller, project, filter, page);
  }

  @Query(() => Model, { name: 'model', description: 'One model, by its name.' })
  named(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('name', () => String, "The model's.") name: string,
  ): Promise<Row.Model> {
    return getModel(caller, project, name);
  }

  @FieldResolver(() => [Alias], { description: 'Those that a version holds, by name.' })
  aliases(@Root() model: Row.Model, @Ctx() { loaders }: Context): Promise<Row.Alias[]> {
    return loaders.aliasesOfModel.load(model.id);
  }

  @FieldResolver(() => ModelVersionConnection, {
    description: 'Those that are not archived, unless asked.',
  })
  versions(
    @Root() model: Row.Model,
    @Ctx() { caller }: Context,
    @Args(() => VersionPage) page: PageRequest<'number' | 'createdAt'>,
    @ArchivedArg() archived: boolean,
  ): Promise<Page<Row.ModelVersion>> {
    return versionsOfModel(caller, model, page, archived);
  }
}

@Resolver(() => ModelVersion)
export class ModelVersionResolver {
  @Query(() => ModelVersion, { description: 'One version of a model.' })
  modelVersion(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('reference', () => String, MODEL_REFERENCE) reference: string,
  ): Promise<Row.ModelVersion> {
    return getModelVersion(caller, project, reference);
  }

  @Query(() => ModelVersionConnection, {
    description: "The versions of all of a project's models.",
  })
  modelVersions(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @MayTake('filter', () => ModelVersionFilter, 'Which to list.')
    filter: ModelVersionFilter | null,
    @Args(() => VersionPage) page: PageRequest<'number' | 'createdAt'>,
    @RankByArg() rankBy: RankBy | null,
  ): Promise<Page<Row.ModelVersion>> {
    return listModelVersions(caller, project, filter, page, rankBy);
  }

  @FieldResolver(() => String, { description: 'Such as `risk@1`.' })
  async reference(
    @Root() version: Row.ModelVersion & { model?: Row.Model },
    @Ctx() { loaders }: Context,
  ): Promise<string> {
    const { name } = version.model ?? (await loaders.model.load(version.modelId));
    return formatReference(name, version.number);
  }

  @FieldResolver(() => Model, { description: 'The one that it is a version of.' })
  model(@Root() version: Row.ModelVersion, @Ctx() { loaders }: Context): Promise<Row.Model> {
    return loaders.model.load(version.modelId);
  }

  @FieldResolver(() => Manifest, { description: 'Its task, classes, scores and options.' })
  manifest(@Root() version: Row.ModelVersion): Manifest {
    return manifest.parse(version.manifest);
  }

  @FieldResolver(() => ModelVersion, {
    nullable: true,
    description: 'The version that it was fitted on top of.',
  })
  base(
    @Root() { baseId }: Row.ModelVersion,
    @Ctx() { loaders }: Context,
  ): Promise<Row.ModelVersion> | null {
    return loadIf(loaders.modelVersion, baseId);
  }

  @FieldResolver(() => DatasetVersion, {
    nullable: true,
    description: 'Null if it is self-reported, with no dataset.',
  })
  trainedOn(
    @Root() version: Row.ModelVersion,
    @Ctx() { loaders }: Context,
  ): Promise<Row.DatasetVersion> | null {
    return loadIf(loaders.datasetVersion, version.datasetVersionId);
  }

  @FieldResolver(() => Run, { description: 'The run that made it.' })
  run(@Root() version: Row.ModelVersion, @Ctx() { loaders }: Context): Promise<Row.Run> {
    return loaders.run.load(version.runId);
  }

  @FieldResolver(() => [Evaluation], {
    description: 'Oldest first. The first is on its own test split.',
  })
  evaluations(
    @Root() version: Row.ModelVersion,
    @Ctx() { loaders }: Context,
  ): Promise<ListedEvaluation[]> {
    return loaders.evaluationsOfVersion.load(version.id);
  }
}
