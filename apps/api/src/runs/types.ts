import { RunKind, RunStatus, type Row } from '@credence/registry';
import { GraphQLJSONObject } from 'graphql-scalars';
import {
  Field,
  Float,
  GraphQLISODateTime,
  ID,
  InputType,
  Int,
  ObjectType,
  registerEnumType,
} from 'type-graphql';

import { Authored } from '../graphql/authored.ts';
import { Payload, payloadOf } from '../graphql/payloads.ts';
import { Criteria } from '../search/inputs.ts';

registerEnumType(RunKind, { name: 'RunKind' });
registerEnumType(RunStatus, { name: 'RunStatus' });

@ObjectType({ description: 'One job for a worker.' })
export class Run extends Authored {
  @Field(() => RunKind) kind!: RunKind;
  @Field(() => String, { description: 'The name of the dataset or model that it adds to.' })
  target!: string;
  @Field(() => String, { nullable: true }) method!: string | null;
  @Field(() => GraphQLJSONObject) options!: object;
  @Field(() => Int, { nullable: true }) seed!: number | null;
  @Field(() => ID, { nullable: true, description: 'For `runGroup`.' }) groupId!: string | null;
  @Field(() => Float, {
    nullable: true,
    description: "What a trial measured: its group's `chooseBy` on the validation split.",
  })
  validationValue!: number | null;
  @Field(() => RunStatus) status!: RunStatus;
  @Field(() => Int, { description: 'How many times a worker has taken it.' }) attempt!: number;
  @Field(() => String, { nullable: true, description: 'What it is doing, such as `training`.' })
  stage!: string | null;
  @Field(() => Float, { nullable: true, description: 'Through the stage, from 0 to 1.' })
  progress!: number | null;
  @Field(() => String, { nullable: true, description: 'The device that TensorFlow really used.' })
  device!: string | null;
  @Field(() => GraphQLJSONObject, { nullable: true, description: 'Versions, by name.' }) software!:
    | object
    | null;
  @Field(() => String, { description: 'The end of what its process printed.' }) log!: string;
  @Field(() => GraphQLISODateTime, { nullable: true }) startedAt!: Date | null;
  @Field(() => GraphQLISODateTime, { nullable: true }) finishedAt!: Date | null;
}

@ObjectType()
export class Epoch {
  @Field(() => Int) epoch!: number;
  @Field(() => Float) loss!: number;
  @Field(() => Float) validationLoss!: number;
  @Field(() => Float, { description: 'Since training began, compiling included.' })
  seconds!: number;
}

@InputType()
export class RunFilter extends Criteria {
  @Field(() => RunKind, { nullable: true }) kind?: RunKind | null;
  @Field(() => RunStatus, { nullable: true }) status?: RunStatus | null;
  @Field(() => String, { nullable: true }) target?: string | null;
}

@ObjectType()
export class RunPayload extends Payload {
  @Field(() => Run, { nullable: true }) run?: Row.Run;
}

export const RunsPayload = payloadOf('Runs', 'runs', () => [Run]);
