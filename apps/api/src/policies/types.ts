import {
  describeGate,
  gateKind,
  type Gate as StoredGate,
  type GateKind,
} from '@credence/contracts';
import { EvaluatedSplit } from '@credence/registry';
import { Float, InputType, Int, ObjectType, registerEnumType, Root } from 'type-graphql';

import { Authored } from '../graphql/authored.ts';
import { ProjectInput } from '../graphql/common.ts';
import { Has, MayHave } from '../graphql/fields.ts';

registerEnumType(gateKind.enum, {
  name: 'GateKind',
  description: 'What a gate checks. A metric that is missing or undefined fails.',
  valuesConfig: {
    BOUND: { description: "A metric's whole interval lies within the limits." },
    NON_INFERIOR: {
      description: 'The bad end of its paired difference from the holder is within the margin.',
    },
    WORST_GROUP: { description: 'A bound holds in every group.' },
    NO_OVERLAP: { description: 'The version was fitted on none of the evaluated rows.' },
  },
});

@InputType('GateInput', { description: 'Something that a version must show.' })
@ObjectType('GateFields', { description: 'What a gate is made of.' })
export class GateInput {
  @Has(() => gateKind.enum, 'What it checks.') kind!: GateKind;
  @MayHave(() => String, "Read by each version's own error score or OOD score.") metric?:
    | string
    | null;
  @MayHave(
    () => String,
    'For an OOD metric: a pinned set, or a built-in shift. By default, each pinned set.',
  )
  ood?: string | null;
  @MayHave(() => Float, "For the interval's lower end.") atLeast?: number | null;
  @MayHave(() => Float, "For the interval's upper end.") atMost?: number | null;
  @MayHave(() => Float, "How much worse than the holder it may be, in the metric's unit.") margin?:
    | number
    | null;
  @MayHave(
    () => String,
    "The column whose values are the groups. By default, the dataset's own groups.",
  )
  by?: string | null;
}

@ObjectType({ description: 'Something that a version must show.' })
class Gate extends GateInput {
  @Has(() => String, 'In words.')
  rule(@Root() gate: StoredGate): string {
    return describeGate(gate);
  }
}

@ObjectType({ description: 'A dataset version that a policy names.' })
class PinnedDataset {
  @Has(() => String, '`NAME@N`.') reference!: string;
  @Has(() => String, 'Of its original file.') sha256!: string;
}

@ObjectType({ description: "The rates from which a promoted version's thresholds follow." })
class PinnedOperatingPoint {
  @Has(() => Float, 'The share of familiar rows that may be called unfamiliar.')
  falseAlarmRate!: number;
  @Has(() => Float, 'How often a conformal set or interval may miss the label.') alpha!: number;
  @MayHave(() => Float, 'The error rate that abstaining must be able to promise.') targetError!:
    | number
    | null;
}

@ObjectType({ description: 'What a version must show before a protected alias may point at it.' })
export class PolicyRules {
  @MayHave(() => PinnedDataset, 'On which it is evaluated. With none, any evaluation will do.')
  dataset!: object | null;
  @Has(() => EvaluatedSplit, "The dataset's rows that count.") split!: EvaluatedSplit;
  @Has(() => [PinnedDataset], 'The OOD sets on which it is evaluated.') ood!: object[];
  @Has(() => [Gate], 'All must pass.') gates!: object[];
  @Has(() => Int, 'How many people must agree, besides its author and the requester.')
  approvals!: number;
  @Has(() => Boolean, 'Whether predictions made elsewhere count as evidence.')
  allowSelfReported!: boolean;
  @Has(() => PinnedOperatingPoint, 'At which it is judged.') operatingPoint!: object;
}

@ObjectType({ description: 'The change that made a policy what it is.' })
class PolicyRevision extends Authored {
  @MayHave(() => String, 'As the admin gave it.') reason!: string | null;
}

@ObjectType({ description: 'What protects an alias.' })
export class Policy {
  @Has(() => String, "A model's name, or `*` for each that has no policy of its own.")
  model!: string;
  @Has(() => String, 'The one that it protects.') alias!: string;
  @Has(() => PolicyRules, 'What it asks for.') rules!: PolicyRules;
  @MayHave(() => PolicyRevision, 'Null for the default policy.') revision!: object | null;
}

@InputType({ description: 'A policy.' })
class PolicyInput extends ProjectInput {
  @Has(() => String, "A model's name, or `*` for all.") model!: string;
  @Has(() => String, 'The one that it protects.', 'production') alias!: string;
}

@InputType({ description: 'Changes to a policy. What is left out stays as it is.' })
export class PolicySetInput extends PolicyInput {
  @MayHave(() => String, 'Pins the version that this names now.') dataset?: string | null;
  @MayHave(() => EvaluatedSplit, "The dataset's rows that count.") split?: EvaluatedSplit | null;
  @MayHave(() => [String], 'OOD sets to pin.') ood?: string[] | null;
  @MayHave(() => [GateInput], 'Gates to add. Each replaces any that limits the same thing.')
  gates?: GateInput[] | null;
  @Has(() => Boolean, 'First removes the gates and OOD sets that it has.', false) replace!: boolean;
  @MayHave(() => Int, '0 needs a reason.') approvals?: number | null;
  @MayHave(() => Boolean, 'Whether predictions made elsewhere count as evidence.')
  allowSelfReported?: boolean | null;
  @MayHave(() => Float, 'Of the operating point.') falseAlarmRate?: number | null;
  @MayHave(() => Float, 'Of the operating point.') alpha?: number | null;
  @MayHave(() => Float, 'The error rate that abstaining must be able to promise. 0 removes it.')
  targetError?: number | null;
  @MayHave(() => String, 'For the record.') reason?: string | null;
}

@InputType({ description: 'A policy to remove.' })
export class PolicyRemoveInput extends PolicyInput {
  @Has(() => String, 'For the record.') reason!: string;
}
