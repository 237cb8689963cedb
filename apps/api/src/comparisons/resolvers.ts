import {
  compareVersions,
  EvaluatedSplit,
  evaluateForComparison,
  type Comparison as Compared,
  type Row,
} from '@credence/registry';
import { Ctx, FieldResolver, Mutation, Query, Resolver, Root } from 'type-graphql';

import { DatasetVersion } from '../datasets/types.ts';
import { ProjectArg } from '../graphql/common.ts';
import { loadIf, type Context } from '../graphql/context.ts';
import { COSTLY, Input, MayTake, Takes } from '../graphql/fields.ts';
import { payload, type Payload } from '../graphql/payloads.ts';
import { RunsPayload } from '../runs/types.ts';
import { Comparison, ComparisonEvaluateInput } from './types.ts';

@Resolver(() => Comparison)
export class ComparisonResolver {
  @Query(() => Comparison, {
    ...COSTLY,
    description: 'Sets versions side by side. It fails unless all were evaluated on the same rows.',
  })
  comparison(
    @Ctx() { caller }: Context,
    @ProjectArg() project: string,
    @Takes('versions', () => [String], 'From 1 to 20 references.') versions: string[],
    @MayTake('baseline', () => String, 'By default, the first.') baseline: string | null,
    @MayTake('dataset', () => String, 'By default, one that all were evaluated on.') dataset:
      | string
      | null,
    @MayTake('split', () => EvaluatedSplit, 'By default, one that all were evaluated on.')
    split: EvaluatedSplit | null,
  ): Promise<Compared> {
    return compareVersions(caller, { project, versions, baseline, dataset, split });
  }

  @Mutation(() => RunsPayload, {
    description:
      'Queues the evaluations that a comparison lacks, and returns those to wait for. Needs a contributor.',
  })
  comparisonEvaluate(
    @Ctx() { caller }: Context,
    @Input(() => ComparisonEvaluateInput) input: ComparisonEvaluateInput,
  ): Promise<Payload> {
    return payload('runs', () => evaluateForComparison(caller, input));
  }

  @FieldResolver(() => DatasetVersion, {
    nullable: true,
    description: 'Null for self-reported rows that are in none.',
  })
  dataset(
    @Root() comparison: Compared,
    @Ctx() { loaders }: Context,
  ): Promise<Row.DatasetVersion> | null {
    return loadIf(loaders.datasetVersion, comparison.datasetVersionId);
  }
}
