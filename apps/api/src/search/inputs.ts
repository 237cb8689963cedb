import type { Direction, Ranking } from '@credence/registry';
import { Float, InputType, registerEnumType } from 'type-graphql';

import { OrderDirection } from '../graphql/connections.ts';
import { Has, MayHave, MayTake } from '../graphql/fields.ts';

const RankField = { METHOD: 'method', DATASET: 'dataset' } as const;
registerEnumType(RankField, {
  name: 'RankField',
  description: 'Something to order by that is no metric or tag.',
});

@InputType({
  description:
    "A metric of a run's own evaluation, or of a version on its own dataset's test split.",
})
export class MetricChoice {
  @Has(() => String, 'Such as `accuracy`.') name!: string;
  @MayHave(() => String, "By default, each version's own error score or OOD score.") score?:
    | string
    | null;
  @MayHave(() => String, 'For an OOD metric: `NAME`, `NAME@N`, or a built-in shift.') ood?:
    | string
    | null;
}

@InputType({ description: 'A metric that must have a value, within any limits.' })
class MetricFilter extends MetricChoice {
  @MayHave(() => Float, 'Its least value.') atLeast?: number | null;
  @MayHave(() => Float, 'Its greatest.') atMost?: number | null;
}

@InputType({ description: 'A tag.' })
export class TagInput {
  @Has(() => String, 'Written as a name is.') key!: string;
  @MayHave(() => String, 'In a filter, null matches any.') value?: string | null;
}

@InputType({ description: 'What both versions and runs can be filtered by. All of it must hold.' })
export class Criteria {
  @MayHave(() => String, "A method's name.") method?: string | null;
  @MayHave(() => String, '`NAME@N`, or `NAME` for any of its versions.') dataset?: string | null;
  @MayHave(() => [TagInput], "A run's are its version's.") tags?: TagInput[] | null;
  @MayHave(() => [MetricFilter], 'On their values, not their intervals.') metrics?:
    | MetricFilter[]
    | null;
}

@InputType({
  description:
    'One of a metric, a tag and a field. Rows that lack it come last, in either direction.',
})
export class RankBy {
  @MayHave(() => MetricChoice, 'By its value.') metric?: MetricChoice | null;
  @MayHave(() => String, 'By the value of the tag with this key, as text.') tag?: string | null;
  @MayHave(() => RankField, 'By its name.') field?: Ranking['field'];
  @Has(() => OrderDirection, 'Which way.', 'asc') direction!: Direction;
}

export const RankByArg = (): ReturnType<typeof MayTake> =>
  MayTake('rankBy', () => RankBy, 'Takes the place of `orderBy`.');
