import { formatReference } from '@credence/contracts';
import {
  cellsOfRows,
  getDatasetVersion,
  listDatasets,
  picturesOfRows,
  versionsOfDataset,
  type Page,
  type PageRequest,
  type Row,
} from '@credence/registry';
import { Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';

import { ArchivedArg, NameFilter, ProjectArg, REFERENCE } from '../graphql/common.ts';
import { connectionOf, NamedPage, VersionPage } from '../graphql/connections.ts';
import { loadIf, type Context } from '../graphql/context.ts';
import { COSTLY, MayTake, Takes } from '../graphql/fields.ts';
import { Dataset, DatasetRow, DatasetVersion, TableFormat } from './types.ts';

const DatasetConnection = connectionOf('Dataset', () => Dataset);
const DatasetVersionConnection = connectionOf('DatasetVersion', () => DatasetVersion);

@Resolver(() => Dataset)
export class DatasetResolver {
  @Query(() => DatasetConnection, { description: "A project's datasets." })
  datasets(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @MayTake('filter', () => NameFilter, 'Which to list.') filter: NameFilter | null,
    @Args(() => NamedPage) page: PageRequest<'name' | 'createdAt'>,
  ): Promise<Page<Row.Dataset>> {
    return listDatasets(caller, project, filter, page);
  }

  @FieldResolver(() => DatasetVersionConnection, {
    description: 'Those that are not archived, unless asked.',
  })
  versions(
    @Root() dataset: Row.Dataset,
    @Ctx() { caller }: Context,
    @Args(() => VersionPage) page: PageRequest<'number' | 'createdAt'>,
    @ArchivedArg() archived: boolean,
  ): Promise<Page<Row.DatasetVersion>> {
    return versionsOfDataset(caller, dataset, page, archived);
  }
}

@Resolver(() => DatasetVersion)
export class DatasetVersionResolver {
  @Query(() => DatasetVersion, { description: 'One version of a dataset.' })
  datasetVersion(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('reference', () => String, REFERENCE) reference: string,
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

  @FieldResolver(() => Dataset, { description: 'The one that it is a version of.' })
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
    return loadIf(loaders.datasetVersion, version.heldOutId);
  }

  @FieldResolver(() => String, {
    description: 'From which to GET its rows, with their ids and splits.',
  })
  rowsPath(
    @Root() { id }: Row.DatasetVersion,
    @Takes('format', () => TableFormat, 'How they are written.', 'csv') format: string,
  ): string {
    return `/datasets/${id}/rows.${format}`;
  }

  @FieldResolver(() => [String], {
    ...COSTLY,
    nullable: 'items',
    description: 'The images with these ids, as PNG data URLs of up to 224 pixels a side.',
  })
  pictures(
    @Root() version: Row.DatasetVersion,
    @Ctx() { caller }: Context,
    @Takes('ids', () => [String], 'At most 32.') ids: string[],
  ): Promise<(string | null)[]> {
    return picturesOfRows(caller.registry, version.id, ids);
  }

  @FieldResolver(() => [DatasetRow], { ...COSTLY, description: 'The rows with these ids.' })
  async rows(
    @Root() version: Row.DatasetVersion,
    @Ctx() { caller }: Context,
    @Takes('ids', () => [String], 'At most 1,000.') ids: string[],
  ): Promise<DatasetRow[]> {
    const cells = await cellsOfRows(caller.registry, version.id, ids);
    return ids.flatMap((id, i) => (cells[i] ? { id, cells: cells[i] } : []));
  }
}
