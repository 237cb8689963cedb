import { chosenMetrics, isOnOwnRows, type Row } from '@credence/registry';
import { Ctx, FieldResolver, Resolver, Root } from 'type-graphql';

import { Metric } from '../evaluations/types.ts';
import type { Context } from '../graphql/context.ts';
import { Takes } from '../graphql/fields.ts';
import type { ListedEvaluation, Loaders } from '../graphql/loaders.ts';
import { ModelVersion } from '../models/types.ts';
import { Run } from '../runs/types.ts';
import { MetricChoice } from './inputs.ts';

const Choices = (): ReturnType<typeof Takes> =>
  Takes('of', () => [MetricChoice], 'One that was not measured is left out.');

async function chosen(
  loaders: Loaders,
  version: Row.ModelVersion,
  evaluations: ListedEvaluation[],
  of: MetricChoice[],
): Promise<Metric[]> {
  const loader = loaders.metricsOfEvaluation(of.map(({ name }) => name));
  const lists = await Promise.all(evaluations.map(({ id }) => loader.load(id)));
  return chosenMetrics(version, lists.flat(), of);
}

@Resolver(() => ModelVersion)
export class VersionMetricsResolver {
  @FieldResolver(() => [Metric], {
    description: "On its own dataset's test split, as filters and `rankBy` read them.",
  })
  async metrics(
    @Root() version: Row.ModelVersion,
    @Ctx() { loaders }: Context,
    @Choices() of: MetricChoice[],
  ): Promise<Metric[]> {
    const all = of.length > 0 ? await loaders.evaluationsOfVersion.load(version.id) : [];
    return chosen(
      loaders,
      version,
      all.filter((each) => isOnOwnRows(version, each)),
      of,
    );
  }
}

@Resolver(() => Run)
export class RunMetricsResolver {
  @FieldResolver(() => [Metric], {
    description: 'Of its evaluation, as filters and `rankBy` read them.',
  })
  async metrics(
    @Root() run: Row.Run,
    @Ctx() { loaders }: Context,
    @Choices() of: MetricChoice[],
  ): Promise<Metric[]> {
    if (run.modelVersionId === null || of.length === 0) return [];
    const version = await loaders.modelVersion.load(run.modelVersionId);
    return chosen(loaders, version, await loaders.evaluationsOfRun.load(run.id), of);
  }
}
