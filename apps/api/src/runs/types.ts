import { RunKind, RunStatus, type Row } from '@credence/registry';
import { GraphQLJSONObject } from 'graphql-scalars';
import {
  Float,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  ObjectType,
  registerEnumType,
} from 'type-graphql';

import { Authored } from '../graphql/authored.ts';
import { Has, MayHave } from '../graphql/fields.ts';
import { Payload, payloadOf } from '../graphql/payloads.ts';
import { Criteria } from '../search/inputs.ts';

registerEnumType(RunKind, { name: 'RunKind', description: 'What a run does.' });
registerEnumType(RunStatus, {
  name: 'RunStatus',
  description: 'Where a run stands. Only a queued or running one will change.',
});

@ObjectType({ description: 'One job for a worker.' })
export class Run extends Authored {
  @Has(() => RunKind, 'What it does.') kind!: RunKind;
  @Has(() => String, 'The name of the dataset or model that it adds to.')
  target!: string;
  @MayHave(() => String, 'Null unless it is about a model.') method!: string | null;
  @Has(() => GraphQLJSONObject, 'As they were asked for, with defaults filled in.')
  options!: object;
  @MayHave(() => Int, 'Null unless it trains.') seed!: number | null;
  @MayHave(() => ID, 'For `runGroup`.') groupId!: string | null;
  @MayHave(() => Float, "What a trial measured: its group's `chooseBy` on the validation split.")
  validationValue!: number | null;
  @Has(() => Boolean, 'Whether only a worker with a GPU may take it.') needsGpu!: boolean;
  @Has(() => RunStatus, 'Where it stands.') status!: RunStatus;
  @Has(() => Int, 'How many times a worker has taken it.') attempt!: number;
  @MayHave(() => String, 'What it is doing, such as `training`.')
  stage!: string | null;
  @MayHave(() => Float, 'Through the stage, from 0 to 1.')
  progress!: number | null;
  @MayHave(() => String, 'The device that it really ran on.')
  device!: string | null;
  @MayHave(() => GraphQLJSONObject, 'Versions, by name.') software!: object | null;
  @Has(() => String, 'The end of what its process printed.') log!: string;
  @MayHave(() => GraphQLISODateTime, 'Of its last attempt.') startedAt!: Date | null;
  @MayHave(() => GraphQLISODateTime, 'Null until it ends.') finishedAt!: Date | null;
}

@ObjectType({ description: 'One pass over the training rows.', simpleResolvers: true })
export class Epoch {
  @Has(() => Int, 'Counted from 1.') epoch!: number;
  @Has(() => Float, 'On the training rows.') loss!: number;
  @Has(() => Float, 'On the validation rows, by which training stops.') validationLoss!: number;
  @Has(() => Float, 'Since training began, compiling included.')
  seconds!: number;
}

@InputType({ description: 'Which runs to list.' })
export class RunFilter extends Criteria {
  @MayHave(() => RunKind, 'What they do.') kind?: RunKind | null;
  @MayHave(() => RunStatus, 'Where they stand.') status?: RunStatus | null;
  @MayHave(() => String, 'The name of a dataset or a model.') target?: string | null;
}

@ObjectType({ description: 'What a mutation did to a run, or why it did not.' })
export class RunPayload extends Payload {
  @MayHave(() => Run, 'Null if there are errors.') run?: Row.Run;
}

export const RunsPayload = payloadOf('Runs', 'runs', () => [Run]);
