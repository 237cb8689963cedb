import type { Task } from '@credence/contracts';
import { GraphQLBigInt, GraphQLJSONObject } from 'graphql-scalars';
import { GraphQLISODateTime, InputType, Int, ObjectType } from 'type-graphql';

import { Tasks } from '../datasets/types.ts';
import { Authored } from '../graphql/authored.ts';
import { Stored } from '../graphql/common.ts';
import { Has, MayHave } from '../graphql/fields.ts';
import { payloadOf } from '../graphql/payloads.ts';
import { Criteria } from '../search/inputs.ts';

@ObjectType({ description: 'A name, and the versions that may stand for it.' })
export class Model extends Stored {
  @Has(() => String, 'Unique within its project.') name!: string;
  @Has(() => String, 'What it is for. It may be empty.') description!: string;
}

@ObjectType({ description: 'A layer at which a network can be cut.' })
class Cut {
  @Has(() => String, "For a method's option `layer`.") name!: string;
  @Has(() => [Int], 'Of its output for one row. Channels come last.')
  shape!: number[];
}

@ObjectType({ description: 'What a bundle says of itself.' })
export class Manifest {
  @Has(() => GraphQLJSONObject, "Its method's, with the values that were used.") options!: object;
  @Has(() => Tasks, 'What it predicts: a class, a number or an image.')
  task!: Task;
  @Has(() => Int, 'From which all of its randomness follows.') seed!: number;
  @Has(() => String, 'The column that it predicts.') label!: string;
  @Has(() => [String], 'In the order of its outputs. Empty unless it classifies.')
  classes!: string[];
  @Has(() => [String], 'The names of its scores. Higher means less certain.') scores!: string[];
  @Has(() => String, 'The score that ranks its mistakes.') errorScore!: string;
  @Has(() => String, 'The score that detects unfamiliar inputs.')
  oodScore!: string;
  @Has(() => [String], 'The first is the default.') explanations!: string[];
  @Has(
    () => Boolean,
    'Whether it or its base was trained elsewhere, perhaps on the rows that calibrate and measure it.',
  )
  conditional!: boolean;
  @Has(() => [Cut], 'From the input on. Older versions list none.') cuts!: Cut[];
}

@ObjectType({ description: 'A trained model. It never changes.' })
export class ModelVersion extends Authored {
  @Has(() => Int, 'Counted from 1 within its model.') number!: number;
  @Has(() => String, 'Such as `reconstruction-net`.') method!: string;
  @Has(() => String, 'Of the bundle, or of the file of self-reported predictions.')
  sha256!: string;
  @Has(() => GraphQLBigInt, 'The size of that file.') bytes!: bigint;
  @MayHave(() => String, 'Of the model file that it came with.')
  sourceSha256!: string | null;
  @Has(() => Boolean, 'Whether it is predictions that were made elsewhere.') selfReported!: boolean;
  @Has(() => String, 'It may be empty.') description!: string;
  @MayHave(() => GraphQLISODateTime, 'Null unless it is archived.') archivedAt!: Date | null;
}

export const ModelVersionPayload = payloadOf('ModelVersion', 'version', () => ModelVersion);

@ObjectType({ description: 'A label that people put on a version.' })
export class Tag {
  @Has(() => String, 'Unique within the version.') key!: string;
  @Has(() => String, 'It may be empty.') value!: string;
}

@ObjectType({ description: 'A remark on a version.' })
export class Comment extends Authored {
  @Has(() => String, 'Plain text.') text!: string;
}

@InputType({ description: 'Which versions to list.' })
export class ModelVersionFilter extends Criteria {
  @MayHave(() => String, "A model's name.") model?: string | null;
  @MayHave(() => Boolean, 'True lists the archived ones, in place of the others.') archived?:
    | boolean
    | null;
}
