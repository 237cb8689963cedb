import {
  abstention,
  classResults,
  CONFIDENCE,
  confidentMistakes,
  curvesOf,
  describePoints,
  groupResults,
  pointsOf,
  type Evidence,
} from '@credence/registry';
import { Ctx, Field, Float, Int, ObjectType, Root } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { COSTLY, MayTake, Takes } from '../graphql/fields.ts';
import { Point, PointSet } from './points.ts';
import { Abstention, AnalysedCurves, ClassResult, GroupResult, Sample } from './types.ts';

const BY = "A column of the dataset. By default, the rows' own groups.";

@ObjectType({ description: 'What follows from stored predictions.' })
export class Analysis {
  @Field(() => AnalysedCurves, {
    ...COSTLY,
    description:
      'ROC, precision-recall, reliability, sparsification, and what each threshold accepts.',
  })
  curves(@Root() evidence: Evidence, @Ctx() { caller }: Context): Promise<object> {
    return curvesOf(caller.registry, evidence);
  }

  @Field(() => [ClassResult], { ...COSTLY, description: 'Empty unless the version classifies.' })
  classes(@Root() evidence: Evidence, @Ctx() { caller }: Context): Promise<object[]> {
    return classResults(caller.registry, evidence);
  }

  @Field(() => [GroupResult], {
    ...COSTLY,
    description: 'Of up to 1,000 groups. Empty if there are none.',
  })
  groups(
    @Root() evidence: Evidence,
    @Ctx() { caller }: Context,
    @MayTake('by', () => String, BY) by?: string | null,
    @MayTake('metrics', () => [String], "By default, the task's main ones.") metrics?:
      | string[]
      | null,
  ): Promise<object[]> {
    return groupResults(caller.registry, evidence, { by, metrics });
  }

  @Field(() => [Sample], {
    ...COSTLY,
    description:
      'Wrong classes from the lowest error score, or numbers from the largest error in predicted deviations.',
  })
  confidentMistakes(
    @Root() evidence: Evidence,
    @Ctx() { caller }: Context,
    @Takes('first', () => Int, 'At most 1,000.', 10) first: number,
  ): Promise<object[]> {
    return confidentMistakes(caller.registry, evidence, first);
  }

  @Field(() => [PointSet], {
    complexity: 10 * COSTLY.complexity,
    description: 'The evaluated rows, then each OOD set but the built-in shifts.',
  })
  points(@Root() evidence: Evidence, @Ctx() { caller }: Context): Promise<object[]> {
    return pointsOf(caller.registry, evidence);
  }

  @Field(() => [Point], { ...COSTLY, description: 'What was said of some of those points.' })
  pointsAt(
    @Root() evidence: Evidence,
    @Ctx() { caller }: Context,
    @Takes('positions', () => [Int], 'In their set, from 0. At most 1,000.') positions: number[],
    @MayTake('ood', () => String, 'By default, they are among the evaluated rows.') ood?:
      | string
      | null,
  ): Promise<object[]> {
    return describePoints(caller.registry, evidence, ood ?? null, positions);
  }

  @Field(() => Abstention, {
    ...COSTLY,
    description: 'Chosen on the calibration rows, and measured on these.',
  })
  abstention(
    @Root() evidence: Evidence,
    @Ctx() { caller }: Context,
    @Takes('targetError', () => Float, 'The most that accepted rows may be wrong, as a share.')
    targetError: number,
    @Takes('confidence', () => Float, 'With which that holds for new rows.', CONFIDENCE)
    confidence: number,
    @MayTake('by', () => String, BY) by?: string | null,
  ): Promise<object> {
    return abstention(caller.registry, evidence, { targetError, confidence, by });
  }
}
