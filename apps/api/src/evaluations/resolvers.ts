import { example, manifest, OUTPUT_FILES } from '@credence/contracts';
import type { Evidence, Row } from '@credence/registry';
import { Arg, Ctx, FieldResolver, Resolver, Root } from 'type-graphql';

import { Analysis } from '../analysis/analysis.ts';
import { DatasetVersion } from '../datasets/types.ts';
import { loadIf, type Context } from '../graphql/context.ts';
import { ModelVersion } from '../models/types.ts';
import { Example } from './examples.ts';
import { Evaluation, Metric } from './types.ts';

@Resolver(() => Evaluation)
export class EvaluationResolver {
  @FieldResolver(() => [Metric], { description: 'Each with its 95% interval.' })
  async metrics(
    @Root() evaluation: Row.Evaluation,
    @Ctx() { loaders }: Context,
    @Arg('names', () => [String], { nullable: true, description: 'Only these metrics.' }) names?:
      | string[]
      | null,
  ): Promise<Metric[]> {
    const metrics = await loaders.metricsOfEvaluation.load(evaluation.id);
    return names ? metrics.filter(({ name }) => names.includes(name)) : metrics;
  }

  @FieldResolver(() => [Example], {
    description: 'A typical row, the two most doubtful, and some OOD rows.',
  })
  async examples(
    @Root() evaluation: Row.Evaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Example[]> {
    return (await loaders.examplesOfEvaluation.load(evaluation.id)).map(({ content }) =>
      example.parse(content),
    );
  }

  @FieldResolver(() => String, {
    description: 'The path from which to GET the per-sample predictions.',
  })
  predictionsPath(@Root() { id }: Row.Evaluation): string {
    return `/evaluations/${id}/${OUTPUT_FILES.predictions}`;
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: 'For super-resolution: the path from which to GET the per-pixel maps.',
  })
  mapsPath(@Root() { id, mapsSha256 }: Row.Evaluation): string | null {
    return mapsSha256 && `/evaluations/${id}/${OUTPUT_FILES.maps}`;
  }

  @FieldResolver(() => ModelVersion, { description: 'The one that was measured.' })
  version(
    @Root() evaluation: Row.Evaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Row.ModelVersion> {
    return loaders.modelVersion.load(evaluation.modelVersionId);
  }

  @FieldResolver(() => Analysis, { description: 'Curves, breakdowns, mistakes and abstention.' })
  async analysis(
    @Root() evaluation: Row.Evaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Evidence> {
    const version = await loaders.modelVersion.load(evaluation.modelVersionId);
    return { manifest: manifest.parse(version.manifest), evaluations: [evaluation] };
  }

  @FieldResolver(() => DatasetVersion, {
    nullable: true,
    description: 'Null for self-reported rows that are in none.',
  })
  dataset(
    @Root() evaluation: Row.Evaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Row.DatasetVersion> | null {
    return loadIf(loaders.datasetVersion, evaluation.datasetVersionId);
  }

  @FieldResolver(() => [DatasetVersion], {
    description: 'The datasets that it was to find unfamiliar.',
  })
  async oodSets(
    @Root() evaluation: Row.Evaluation,
    @Ctx() { loaders }: Context,
  ): Promise<Row.DatasetVersion[]> {
    return (await loaders.oodSetsOfRun.load(evaluation.runId)).oodSets;
  }
}
