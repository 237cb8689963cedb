import type { Task } from '@credence/contracts';
import {
  EvaluatedSplit,
  type ComparisonEntry as Entry,
  type ComparisonRow as AlignedRow,
  type Evidence,
} from '@credence/registry';
import { GraphQLJSON } from 'graphql-scalars';
import { Field, Float, InputType, Int, ObjectType, registerEnumType, Root } from 'type-graphql';

import { Analysis } from '../analysis/analysis.ts';
import { Disagreements } from '../analysis/types.ts';
import { Tasks } from '../datasets/types.ts';
import { Curves, Depth, Estimate, Evaluation, Metric } from '../evaluations/types.ts';
import { ProjectInput } from '../graphql/common.ts';
import { Has, MayHave, Takes } from '../graphql/fields.ts';
import { ModelVersion } from '../models/types.ts';

const DifferenceVerdict = {
  BETTER: 'BETTER',
  WORSE: 'WORSE',
  NOT_DISTINGUISHABLE: 'NOT_DISTINGUISHABLE',
};
registerEnumType(DifferenceVerdict, {
  name: 'DifferenceVerdict',
  description: 'A version against the baseline.',
});

@ObjectType({
  description: "A version's value less the baseline's, from resamples of the rows that they share.",
})
class Difference extends Estimate {
  @MayHave(() => Float, 'Two-sided.') p!: number | null;
  @MayHave(() => Float, "With Holm's correction over all of this version's rows.") adjustedP!:
    | number
    | null;
  @MayHave(
    () => DifferenceVerdict,
    'By `adjustedP`, at 5%. Null with no value, or where neither way is better.',
  )
  verdict!: string | null;
}

@ObjectType({ description: 'A metric over some seeds.' })
export class Spread {
  @Has(() => Int, 'How many of the versions have a value.') seeds!: number;
  @MayHave(() => Float, 'Of those.') mean!: number | null;
  @MayHave(() => Float, 'The sample standard deviation, which needs two seeds.') sd!: number | null;
}

@ObjectType({
  description: 'One of the compared versions. Its evaluations on these rows are joined.',
})
class ComparisonEntry {
  @Has(() => ModelVersion, 'Which it is.') version!: ModelVersion;
  @Has(() => [Metric], 'Of every score.') metrics!: Metric[];
  @Has(() => Curves, 'Those that are stored. `analysis` has more.') curves!: Curves;
  @Has(() => [Depth], 'Of its sweep, if that was measured on these rows.') depths!: Depth[];
  @Has(() => Evaluation, 'Its newest on these rows.') evaluation!: Evaluation;

  @Has(() => Analysis, 'Curves, breakdowns, mistakes and abstention.')
  analysis(@Root() { manifest, evaluations }: Entry): Evidence {
    return { manifest, evaluations };
  }

  @Field(() => Disagreements, {
    complexity: 5000,
    nullable: true,
    description: 'Null for the baseline.',
  })
  disagreements(
    @Root() entry: Entry,
    @Takes('first', () => Int, 'At most 1,000.', 10) first: number,
  ): Promise<object> | null {
    return entry.findDisagreements(first);
  }
}

@ObjectType({
  description: 'A metric across the versions, each by its own error score or OOD score.',
})
class ComparisonRow {
  @Has(() => String, 'Of the metric, or of a built-in shift.') name!: string;
  @Has(() => String, 'For display.') title!: string;
  @Has(() => String, 'What it means.') description!: string;
  @Has(() => String, '`higher`, `lower`, or `target` for the operating point.') better!: string;
  @Has(() => [Metric], 'One for each entry.') cells!: Metric[];
  @Field(() => [Difference], {
    complexity: 1000,
    nullable: 'items',
    description: 'One for each entry, and null for the baseline.',
  })
  differences(@Root() row: AlignedRow): Promise<(object | null)[]> {
    return row.findDifferences();
  }
  @Has(() => [Spread], 'One for each of `seedGroups`.') spreads!: Spread[];
}

@ObjectType({ description: 'Metrics that belong together.' })
class ComparisonSection {
  @Has(() => String, 'For display.') title!: string;
  @MayHave(() => String, 'The OOD set that it is about.') ood!: string | null;
  @Has(() => [ComparisonRow], 'In the order of display.') rows!: ComparisonRow[];
}

@ObjectType({ description: 'Versions that were made alike, but for the seed.' })
class SeedGroup {
  @Has(() => [ModelVersion], 'One for each seed.') versions!: ModelVersion[];
}

@ObjectType({ description: 'A setting on which the versions do not all agree.' })
class DifferingOption {
  @Has(() => String, "`method`, `base`, `seed`, or an option's name.") name!: string;
  @Field(() => [GraphQLJSON], {
    nullable: 'items',
    description: 'One for each entry, and null where it has none.',
  })
  values!: unknown[];
}

@ObjectType({ description: 'Versions side by side, on the same rows.' })
export class Comparison {
  @Has(() => Tasks, 'Versions of different tasks are never compared.') task!: Task;
  @Has(() => EvaluatedSplit, "Which of the dataset's rows.") split!: EvaluatedSplit;
  @Has(() => Int, 'How many they are.') rows!: number;
  @MayHave(() => Int, 'How many groups they come in. Intervals resample whole groups.') groups!:
    | number
    | null;
  @Has(() => [ComparisonEntry], 'In the order given.') entries!: ComparisonEntry[];
  @Has(() => ComparisonEntry, 'The one that differences are from.') baseline!: ComparisonEntry;
  @Has(() => [ComparisonSection], 'The table.') sections!: ComparisonSection[];
  @Has(() => [SeedGroup], 'Those with two seeds or more.') seedGroups!: SeedGroup[];
  @Has(() => [DifferingOption], 'How the versions were made differently.')
  options!: DifferingOption[];
  @Has(() => [String], 'Reasons to doubt the figures.') warnings!: string[];
}

@InputType({ description: 'Versions to make comparable.' })
export class ComparisonEvaluateInput extends ProjectInput {
  @Has(() => [String], 'Their references.') versions!: string[];
  @MayHave(() => String, 'By default, the first.') baseline?: string | null;
  @MayHave(() => String, "By default, one that they share, or else the baseline's.") dataset?:
    | string
    | null;
  @MayHave(() => EvaluatedSplit, 'By default, one that they share, or else the test split.')
  split?: EvaluatedSplit | null;
  @Has(() => [String], 'OOD sets, besides those that one of them already has.', []) ood!: string[];
}
