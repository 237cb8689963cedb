import { formatReference } from '@credence/contracts';
import {
  getDatasetVersion,
  listDatasets,
  versionsOfDataset,
  type Page,
  type PageRequest,
  type Row,
} from '@credence/registry';
import { Arg, Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';

import { User } from '../access/types.ts';
import { NameFilter, ProjectArg, REFERENCE } from '../graphql/common.ts';
import { connectionOf, NamedPage, VersionPage } from '../graphql/connections.ts';
import type { Context } from '../graphql/context.ts';
import { Dataset, DatasetVersion } from './types.ts';

const DatasetConnection = connectionOf('Dataset', () => Dataset);
const DatasetVersionConnection = connectionOf('DatasetVersion', () => DatasetVersion);

@Resolver(() => Dataset)
export class DatasetResolver {
  @Query(() => DatasetConnection)
  datasets(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Arg('filter', () => NameFilter, { nullable: true }) filter: NameFilter | null,
    @Args(() => NamedPage) page: PageRequest<'name' | 'createdAt'>,
  ): Promise<Page<Row.Dataset>> {
    return listDatasets(caller, project, filter, page);
  }

  @FieldResolver(() => DatasetVersionConnection)
  versions(
    @Root() dataset: Row.Dataset,
    @Ctx() { caller }: Context,
    @Args(() => VersionPage) page: PageRequest<'number' | 'createdAt'>,
  ): Promise<Page<Row.DatasetVersion>> {
    return versionsOfDataset(caller, dataset, page);
  }
}

@Resolver(() => DatasetVersion)
export class DatasetVersionResolver {
  @Query(() => DatasetVersion)
  datasetVersion(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Arg('reference', () => String, { description: REFERENCE }) reference: string,
  ): Promise<Row.DatasetVersion> {
    return getDatasetVersion(caller, project, reference);
  }

  @FieldResolver(() => String, { description: 'Such as `diabetes@1`.' })
  async reference(
    @Root() version: Row.DatasetVersion,
    @Ctx() { loaders }: Context,
  ): Promise<string> {
    return formatReference((await loaders.dataset.load(version.datasetId)).name, version.number);
  }

  @FieldResolver(() => Dataset)
  dataset(@Root() version: Row.DatasetVersion, @Ctx() { loaders }: Context): Promise<Row.Dataset> {
    return loaders.dataset.load(version.datasetId);
  }

  @FieldResolver(() => DatasetVersion, {
    nullable: true,
    description: 'Where its held-out rows went.',
  })
  heldOut(
    @Root() version: Row.DatasetVersion,
    @Ctx() { loaders }: Context,
  ): Promise<Row.DatasetVersion> | null {
    return version.heldOutId === null ? null : loaders.datasetVersion.load(version.heldOutId);
  }

  @FieldResolver(() => User)
  createdBy(@Root() version: Row.DatasetVersion, @Ctx() { loaders }: Context): Promise<Row.User> {
    return loaders.user.load(version.createdById);
  }
}
