import type { Task } from '@credence/contracts';
import {
  compareVersions,
  EvaluatedSplit,
  type Comparison as Compared,
  type Row,
} from '@credence/registry';
import {
  Arg,
  Ctx,
  Field,
  FieldResolver,
  Int,
  ObjectType,
  Query,
  Resolver,
  Root,
} from 'type-graphql';

import { DatasetVersion, Tasks } from '../datasets/types.ts';
import { ProjectArg } from '../graphql/common.ts';
import type { Context } from '../graphql/context.ts';
import { ModelVersion } from '../models/types.ts';
import { Curves, Depth, Evaluation, Metric } from './types.ts';

@ObjectType()
class ComparisonEntry {
  @Field(() => ModelVersion) version!: ModelVersion;
  @Field(() => [Metric], { description: 'Of every score.' }) metrics!: Metric[];
  @Field(() => Curves) curves!: Curves;
  @Field(() => [Depth], { description: 'Of its sweep, if that was measured on these rows.' })
  depths!: Depth[];
  @Field(() => Evaluation, { description: 'Its newest on these rows.' }) evaluation!: Evaluation;
}

@ObjectType({
  description: 'A metric across the versions, each by its own error score or OOD score.',
})
class ComparisonRow {
  @Field(() => String) name!: string;
  @Field(() => String) title!: string;
  @Field(() => String) description!: string;
  @Field(() => String, { description: '`higher`, `lower`, or `target` for the operating point.' })
  better!: string;
  @Field(() => [Metric], { description: 'One for each entry.' }) cells!: Metric[];
}

@ObjectType()
class ComparisonSection {
  @Field(() => String) title!: string;
  @Field(() => String, { nullable: true }) ood!: string | null;
  @Field(() => [ComparisonRow]) rows!: ComparisonRow[];
}

@ObjectType({ description: 'Versions side by side, on the same rows.' })
class Comparison {
  @Field(() => Tasks, { description: 'Versions of different tasks are never compared.' })
  task!: Task;
  @Field(() => EvaluatedSplit) split!: EvaluatedSplit;
  @Field(() => Int) rows!: number;
  @Field(() => [ComparisonEntry]) entries!: ComparisonEntry[];
  @Field(() => [ComparisonSection]) sections!: ComparisonSection[];
  @Field(() => [String]) warnings!: string[];
}

@Resolver(() => Comparison)
export class ComparisonResolver {
  @Query(() => Comparison, {
    description: 'With no dataset, uses rows that every version was evaluated on.',
  })
  comparison(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Arg('versions', () => [String]) versions: string[],
    @Arg('dataset', () => String, { nullable: true }) dataset: string | null,
    @Arg('split', () => EvaluatedSplit, { nullable: true }) split: EvaluatedSplit | null,
  ): Promise<Compared> {
    return compareVersions(caller, { project, versions, dataset, split });
  }

  @FieldResolver(() => DatasetVersion)
  dataset(@Root() comparison: Compared, @Ctx() { loaders }: Context): Promise<Row.DatasetVersion> {
    return loaders.datasetVersion.load(comparison.datasetVersionId);
  }
}
