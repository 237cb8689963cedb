import { badInput, scoringSummary } from '@credence/contracts';
import { getServed, resultsFileOf, scoreUpload, type Row } from '@credence/registry';
import { Args, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { COSTLY, Input } from '../graphql/fields.ts';
import { payload } from '../graphql/payloads.ts';
import { Run, RunPayload } from '../runs/types.ts';
import { FileScoreInput, PredictArgs, Predictions, Scoring } from './types.ts';

@Resolver(() => Run)
export class ServingResolver {
  @Query(() => Predictions, {
    ...COSTLY,
    description:
      "A version's answers to some rows or images. Those that are asked of an alias are monitored.",
  })
  async predict(
    @Ctx() { caller, inference }: Context,
    @Args(() => PredictArgs) args: PredictArgs,
  ): Promise<Predictions> {
    const { rows, images, explain } = args;
    const served = await getServed(caller, args);
    if (!rows === !images) throw badInput('Give either "rows" or "images".');
    const response = await inference.ask(served, rows ? { rows } : { images: images! }, explain);
    return { ...response, version: served.version, operatingPoint: served.point };
  }

  @Mutation(() => RunPayload, {
    description: 'Answers every row of an upload. Needs a contributor.',
  })
  fileScore(
    @Ctx() { caller }: Context,
    @Input(() => FileScoreInput) input: FileScoreInput,
  ): Promise<RunPayload> {
    return payload('run', () => scoreUpload(caller, input));
  }

  @FieldResolver(() => Scoring, {
    nullable: true,
    description: 'What the scoring of a file found.',
  })
  async scoring(@Root() run: Row.Run, @Ctx() { loaders }: Context): Promise<Scoring | null> {
    const [found] = await loaders.scoringsOfRun.load(run.id);
    if (!found) return null;
    const summary = scoringSummary.parse(found.summary);
    return {
      ...summary,
      resultsPath: `/runs/${run.id}/${resultsFileOf(run)}`,
      series: summary.series.map((each) => ({ ...each, start: new Date(each.start) })),
    };
  }
}
