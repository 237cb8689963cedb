import { errorCode } from '@credence/contracts';
import {
  getRun,
  listRuns,
  waitingFor,
  watchRun,
  type Page,
  type PageRequest,
  type Row,
} from '@credence/registry';
import type { GraphQLResolveInfo } from 'graphql';
import {
  Args,
  Ctx,
  FieldResolver,
  Info,
  ID,
  Int,
  Query,
  Resolver,
  Root,
  Subscription,
} from 'type-graphql';

import { DatasetVersion } from '../datasets/types.ts';
import { Evaluation } from '../evaluations/types.ts';
import { ProjectArg } from '../graphql/common.ts';
import { connectionOf, pageArgsOf } from '../graphql/connections.ts';
import { loadIf, type Context } from '../graphql/context.ts';
import { MayTake, Takes } from '../graphql/fields.ts';
import type { ListedEvaluation } from '../graphql/loaders.ts';
import { UserError } from '../graphql/payloads.ts';
import { selectedIn } from '../graphql/selection.ts';
import { ModelVersion } from '../models/types.ts';
import { RankBy, RankByArg } from '../search/inputs.ts';
import { Epoch, Run, RunFilter } from './types.ts';

const RunConnection = connectionOf('Run', () => Run);
const RunPage = pageArgsOf('Run', { CREATED_AT: 'createdAt', TARGET: 'target' });

@Resolver(() => Run)
export class RunResolver {
  @Query(() => Run, { description: 'One run, by its id.' })
  run(
    @Ctx() { caller }: Context,
    @Takes('id', () => ID, 'Its `id`.') id: string,
  ): Promise<Row.Run> {
    return getRun(caller, id);
  }

  @Query(() => RunConnection, { description: "A project's runs." })
  runs(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @MayTake('filter', () => RunFilter, 'Which to list.') filter: RunFilter | null,
    @Args(() => RunPage) page: PageRequest<'createdAt' | 'target'>,
    @RankByArg() rankBy: RankBy | null,
  ): Promise<Page<Row.Run>> {
    return listRuns(caller, project, filter, page, rankBy);
  }

  @Subscription(() => Run, {
    description: 'A run as it is now and after each change, until it ends.',
    async subscribe({ args, context }: { args: { id: string }; context: Context }) {
      // A refusal belongs before the stream starts.
      await getRun(context.caller, args.id);
      return watchRun(context.caller, args.id);
    },
  })
  runProgress(@Root() run: Row.Run, @Takes('id', () => ID, "The run's.") _id: string): Row.Run {
    return run;
  }

  @FieldResolver(() => UserError, { nullable: true, description: 'Why it failed.' })
  error(@Root() run: Row.Run): UserError | null {
    return run.errorMessage === null
      ? null
      : { code: errorCode.parse(run.errorCode), message: run.errorMessage };
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: 'Such as "a worker with a GPU, and none is running". Null unless it is queued.',
  })
  async waitingFor(@Root() run: Row.Run, @Ctx() { loaders }: Context): Promise<string | null> {
    return waitingFor(run, run.status === 'QUEUED' ? await loaders.workers.load('all') : []);
  }

  @FieldResolver(() => [Epoch], { description: 'Its losses, epoch by epoch.' })
  async history(
    @Root() run: Row.Run,
    @Ctx() { loaders }: Context,
    @Info() info: GraphQLResolveInfo,
    @MayTake('last', () => Int, 'Only this many, from the end.')
    last?: number | null,
  ): Promise<Epoch[]> {
    const epochs = await loaders.historyOfRun(selectedIn(info)).load(run.id);
    return epochs.slice(Math.max(0, epochs.length - (last ?? Infinity)));
  }

  @FieldResolver(() => DatasetVersion, {
    nullable: true,
    description: 'What it reads, or what an ingestion made.',
  })
  datasetVersion(
    @Root() run: Row.Run,
    @Ctx() { loaders }: Context,
  ): Promise<Row.DatasetVersion> | null {
    return loadIf(loaders.datasetVersion, run.datasetVersionId);
  }

  @FieldResolver(() => ModelVersion, {
    nullable: true,
    description: 'What it evaluates, or what a training or an import made.',
  })
  modelVersion(
    @Root() run: Row.Run,
    @Ctx() { loaders }: Context,
  ): Promise<Row.ModelVersion> | null {
    return loadIf(loaders.modelVersion, run.modelVersionId);
  }

  @FieldResolver(() => Evaluation, { nullable: true, description: 'The one that it made.' })
  async evaluation(
    @Root() run: Row.Run,
    @Ctx() { loaders }: Context,
  ): Promise<ListedEvaluation | undefined> {
    return (await loaders.evaluationsOfRun.load(run.id))[0];
  }
}
