import { departure, period, type Departure, type Period } from '@credence/contracts';
import { Float, GraphQLISODateTime, Int, ObjectType, registerEnumType } from 'type-graphql';

import { Has, MayHave } from '../graphql/fields.ts';

export const Periods = period.enum;
registerEnumType(Periods, {
  name: 'Period',
  description: 'A length of time, in UTC. A week starts on Monday.',
});
registerEnumType(departure.enum, {
  name: 'Departure',
  description:
    'The side of its calibrated rate on which the share of unfamiliar rows lies, beyond what chance explains.',
});

@ObjectType({ description: 'A column that makes rows unfamiliar.' })
class Driver {
  @Has(() => String, "The column's.") name!: string;
  @Has(() => Float, 'Its mean share of the blame in those rows.') share!: number;
}

@ObjectType({ description: "One score's values in some rows." })
class ScoreSummary {
  @Has(() => String, "The score's.") name!: string;
  @Has(() => Float, 'Their mean.') mean!: number;
  @Has(() => Float, 'Their standard deviation.') sd!: number;
}

@ObjectType({ description: 'How unfamiliar some rows were.' })
class Unfamiliarity {
  @Has(() => Int, 'How many were answered.') rows!: number;
  @MayHave(() => Float, 'The share with that verdict. Null with too few calibration rows.')
  unfamiliar!: number | null;
  @MayHave(() => Float, 'The same share among the calibration rows.') expected!: number | null;
  @MayHave(() => departure.enum, 'Null if the two agree.') departure!: Departure | null;
  @Has(() => [Driver], 'Up to three, from the first. Empty for images.') drivers!: Driver[];
}

@ObjectType({
  description: 'The verdicts and scores of some rows, from sums that keep none of them.',
})
export class TrafficSummary extends Unfamiliarity {
  @MayHave(() => Float, 'The share with that verdict.') accept!: number | null;
  @MayHave(() => Float, 'The share with that verdict.') ambiguous!: number | null;
  @Has(() => [ScoreSummary], 'By their names.') scores!: ScoreSummary[];
}

@ObjectType({ description: 'The rows of one period.' })
export class TrafficPeriod extends TrafficSummary {
  @Has(() => GraphQLISODateTime, "The period's.") start!: Date;
  @MayHave(() => String, 'For an alias, the version that answered. Each holder has its own entry.')
  version!: string | null;
}

@ObjectType({ description: 'The start of a departure or, with none, its end.' })
class Alert extends Unfamiliarity {
  @Has(() => GraphQLISODateTime, 'When it was found.') at!: Date;
  @Has(() => String, 'The one that held the alias.') version!: string;
}

@ObjectType({ description: 'What an alias has answered.' })
export class Monitor {
  @Has(() => Periods, 'Of the series.') period!: Period;
  @MayHave(() => departure.enum, "The present holder's alert, if one has not ended.")
  departure!: Departure | null;
  @Has(() => [TrafficPeriod], 'The periods that have rows, from the earliest.')
  series!: TrafficPeriod[];
  @Has(() => [Alert], 'The last 20 in that time, from the newest.') alerts!: Alert[];
}
