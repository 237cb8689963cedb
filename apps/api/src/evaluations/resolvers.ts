import { example, manifest, OUTPUT_FILES } from '@credence/contracts';
import type { Evidence, Row } from '@credence/registry';
import type { GraphQLResolveInfo } from 'graphql';
import { Ctx, FieldResolver, Info, Resolver, Root } from 'type-graphql';

import { Analysis } from '../analysis/analysis.ts';
import { DatasetVersion } from '../datasets/types.ts';
import { loadIf, type Context } from '../graphql/context.ts';
import { MayTake } from '../graphql/fields.ts';
import type { ListedEvaluation } from '../graphql/loaders.ts';
import { selectedIn } from '../graphql/selection.ts';
import { ModelVersion } from '../models/types.ts';
import { Example } from './examples.ts';
import { Curves, Depth, Evaluation, Metric } from './types.ts';

@Resolver(() => Evaluation)
export class EvaluationResolver {
  @FieldResolver(() => [Metric], { description: 'Each with its 95% interval.' })
  metrics(
    @Root() evaluation: ListedEvaluation,
    @Ctx() { loaders }: Context,
    @Info() info: GraphQLResolveInfo,
    @MayTake('names', () => [String], 'Only these metrics.') names?: string[] | null,
  ): Promise<Metric[]> {
    return loaders.metricsOfEvaluation(names, selectedIn(info)).load(evaluation.id);
  }

  @FieldResolver(() => Curves, {
    description: 'Risk against coverage, and histograms of the scores.',
  })
  async curves(@Root() { id }: ListedEvaluation, @Ctx() { loaders }: Context): Promise<unknown> {
    return (await loaders.evaluation.load(id)).curves;
  }

  @FieldResolver(() => [Depth], {
    description: 'From the shallowest. Empty unless its run was a sweep.',
  })
  async depths(@Root() { id }: ListedEvaluation, @Ctx() { loaders }: Context): Promise<unknown> {
    return (await loaders.evaluation.load(id)).depths;
  }

  @FieldResolver(() => [Example], {
    description: 'A typical row, the two most doubtful, and some OOD rows.',
  })
  async examples(
    @Root() evaluation: ListedEvaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Example[]> {
    return (await loaders.examplesOfEvaluation.load(evaluation.id)).map(({ content }) =>
      example.parse(content),
    );
  }

  @FieldResolver(() => String, {
    description: 'The path from which to GET the per-sample predictions.',
  })
  predictionsPath(@Root() { id }: ListedEvaluation): string {
    return `/evaluations/${id}/${OUTPUT_FILES.predictions}`;
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: 'For super-resolution: the path from which to GET the per-pixel maps.',
  })
  mapsPath(@Root() { id, mapsSha256 }: ListedEvaluation): string | null {
    return mapsSha256 && `/evaluations/${id}/${OUTPUT_FILES.maps}`;
  }

  @FieldResolver(() => ModelVersion, { description: 'The one that was measured.' })
  version(
    @Root() evaluation: ListedEvaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Row.ModelVersion> {
    return loaders.modelVersion.load(evaluation.modelVersionId);
  }

  @FieldResolver(() => Analysis, { description: 'Curves, breakdowns, mistakes and abstention.' })
  async analysis(
    @Root() evaluation: ListedEvaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Evidence> {
    const version = await loaders.modelVersion.load(evaluation.modelVersionId);
    return {
      manifest: manifest.parse(version.manifest),
      evaluations: [await loaders.evaluation.load(evaluation.id)],
    };
  }

  @FieldResolver(() => DatasetVersion, {
    nullable: true,
    description: 'Null for self-reported rows that are in none.',
  })
  dataset(
    @Root() evaluation: ListedEvaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Row.DatasetVersion> | null {
    return loadIf(loaders.datasetVersion, evaluation.datasetVersionId);
  }

  @FieldResolver(() => [DatasetVersion], {
    description: 'The datasets that it was to find unfamiliar.',
  })
  async oodSets(
    @Root() evaluation: ListedEvaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Row.DatasetVersion[]> {
    return (await loaders.oodSetsOfRun.load(evaluation.runId)).oodSets;
  }
}
