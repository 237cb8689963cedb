import { formatReference, manifest } from '@credence/contracts';
import {
  getModelVersion,
  listModels,
  listModelVersions,
  versionsOfModel,
  type Page,
  type PageRequest,
  type Row,
} from '@credence/registry';
import { Arg, Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';

import { User } from '../access/types.ts';
import { DatasetVersion } from '../datasets/types.ts';
import { Evaluation } from '../evaluations/types.ts';
import { NameFilter, ProjectArg, REFERENCE } from '../graphql/common.ts';
import { connectionOf, NamedPage, VersionPage } from '../graphql/connections.ts';
import type { Context } from '../graphql/context.ts';
import { Run } from '../runs/types.ts';
import { Manifest, Model, ModelVersion, ModelVersionFilter } from './types.ts';

const ModelConnection = connectionOf('Model', () => Model);
const ModelVersionConnection = connectionOf('ModelVersion', () => ModelVersion);

@Resolver(() => Model)
export class ModelResolver {
  @Query(() => ModelConnection)
  models(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Arg('filter', () => NameFilter, { nullable: true }) filter: NameFilter | null,
    @Args(() => NamedPage) page: PageRequest<'name' | 'createdAt'>,
  ): Promise<Page<Row.Model>> {
    return listModels(caller, project, filter, page);
  }

  @FieldResolver(() => ModelVersionConnection)
  versions(
    @Root() model: Row.Model,
    @Ctx() { caller }: Context,
    @Args(() => VersionPage) page: PageRequest<'number' | 'createdAt'>,
  ): Promise<Page<Row.ModelVersion>> {
    return versionsOfModel(caller, model, page);
  }
}

@Resolver(() => ModelVersion)
export class ModelVersionResolver {
  @Query(() => ModelVersion)
  modelVersion(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Arg('reference', () => String, { description: REFERENCE }) reference: string,
  ): Promise<Row.ModelVersion> {
    return getModelVersion(caller, project, reference);
  }

  @Query(() => ModelVersionConnection)
  modelVersions(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Arg('filter', () => ModelVersionFilter, { nullable: true }) filter: ModelVersionFilter | null,
    @Args(() => VersionPage) page: PageRequest<'number' | 'createdAt'>,
  ): Promise<Page<Row.ModelVersion>> {
    return listModelVersions(caller, project, filter, page);
  }

  @FieldResolver(() => String, { description: 'Such as `risk@1`.' })
  async reference(@Root() version: Row.ModelVersion, @Ctx() { loaders }: Context): Promise<string> {
    return formatReference((await loaders.model.load(version.modelId)).name, version.number);
  }

  @FieldResolver(() => Model)
  model(@Root() version: Row.ModelVersion, @Ctx() { loaders }: Context): Promise<Row.Model> {
    return loaders.model.load(version.modelId);
  }

  @FieldResolver(() => Manifest)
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
    return baseId === null ? null : loaders.modelVersion.load(baseId);
  }

  @FieldResolver(() => DatasetVersion)
  trainedOn(
    @Root() version: Row.ModelVersion,
    @Ctx() { loaders }: Context,
  ): Promise<Row.DatasetVersion> {
    return loaders.datasetVersion.load(version.datasetVersionId);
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
  ): Promise<Row.Evaluation[]> {
    return loaders.evaluationsOfVersion.load(version.id);
  }

  @FieldResolver(() => User)
  createdBy(@Root() version: Row.ModelVersion, @Ctx() { loaders }: Context): Promise<Row.User> {
    return loaders.user.load(version.createdById);
  }
}
