import { column, splitRule, type Task } from '@credence/contracts';
import { GraphQLBigInt, GraphQLJSON, GraphQLJSONObject } from 'graphql-scalars';
import { Field, Float, GraphQLISODateTime, Int, ObjectType, registerEnumType } from 'type-graphql';

import { Authored } from '../graphql/authored.ts';
import { Stored } from '../graphql/common.ts';
import { Has, MayHave } from '../graphql/fields.ts';

/** A GraphQL name cannot hold a dash. */
export const Tasks = {
  classification: 'classification',
  regression: 'regression',
  super_resolution: 'super-resolution',
} satisfies Record<string, Task>;

registerEnumType(Tasks, {
  name: 'Task',
  description: 'What a model predicts: a class, a number, or a larger image.',
});
registerEnumType(splitRule.enum, {
  name: 'SplitRule',
  description: "How a dataset's rows were dealt to its splits.",
});
registerEnumType(column.shape.type.enum, {
  name: 'ColumnType',
  description: "How a column's cells are stored. A date is text.",
});
registerEnumType(column.shape.role.enum, {
  name: 'ColumnRole',
  description: 'Whether models read a column, predict it, or leave it out.',
});

@ObjectType({ description: "One of a text column's commonest values." })
class ValueShare {
  @Has(() => String, 'As it is most often spelled.') value!: string;
  @Has(() => Float, 'How common it is, from 0 to 1.') share!: number;
}

@ObjectType({ description: 'One column of a dataset.' })
class Column {
  @Has(() => String, 'As in the header.') name!: string;
  @Has(() => column.shape.type.enum, 'How its cells are stored.') type!: string;
  @Has(() => column.shape.role.enum, 'What models do with it.') role!: string;
  @Has(() => Int, 'Rows with no value.') missing!: number;
  @MayHave(() => Float, 'Null for text.') min!: number | null;
  @MayHave(() => Float, 'Null for text.') max!: number | null;
  @Has(() => [Float], 'Shares in equal bins from `min` to `max`. Empty for text.')
  histogram!: number[];
  @Has(() => [ValueShare], 'Empty for numbers.') commonest!: ValueShare[];
}

@ObjectType({ description: 'How common a class is.' })
class ClassCount {
  @Has(() => String, 'Its label.') name!: string;
  @Has(() => Int, 'In all splits.') rows!: number;
}

@ObjectType({ description: 'The rows in each split.' })
class Splits {
  @Has(() => Int, 'Those that models are fitted on.') train!: number;
  @Has(() => Int, 'Those that choose, as in early stopping.') validation!: number;
  @Has(() => Int, 'Those that set thresholds.') calibration!: number;
  @Has(() => Int, 'Those that only measure.') test!: number;
}

@ObjectType({ description: 'The sizes are the largest that are stored.' })
class Images {
  @Has(() => Int, 'In pixels.') width!: number;
  @Has(() => Int, 'In pixels.') height!: number;
  @Has(() => Int, '1 for grey, or 3 for colour.') channels!: number;
  @MayHave(() => Int, 'How many times smaller the small versions are.')
  scale!: number | null;
  @Has(() => [String], 'PNG data URLs, one for each sample row.')
  thumbnails!: string[];
}

@ObjectType({ description: 'What was found in a file.' })
class Profile {
  @Has(() => Int, 'In all splits.') rows!: number;
  @MayHave(() => Tasks, 'Null for unlabelled data.')
  task!: Task | null;
  @Has(() => [Column], "In the file's order.") columns!: Column[];
  @Has(() => [ClassCount], 'Empty unless it is for classification.') classes!: ClassCount[];
  @Has(() => Splits, 'How many rows each has.') splits!: Splits;
  @Has(() => splitRule.enum, 'How the rows were dealt to them.') splitRule!: string;
  @Has(() => GraphQLJSON, 'A few rows, each a list of text or null.')
  sampleRows!: unknown;
  @MayHave(() => Images, 'Null for a table.') images!: Images | null;
  @Has(() => [String], 'What was left out, or may mislead.') warnings!: string[];
}

@ObjectType({ description: 'A name, and the versions of the data that it stands for.' })
export class Dataset extends Stored {
  @Has(() => String, 'Unique within its project.') name!: string;
}

@ObjectType({ description: 'A file with its profile and splits. It never changes.' })
export class DatasetVersion extends Authored {
  @MayHave(() => GraphQLISODateTime, 'Null unless it is archived.') archivedAt!: Date | null;
  @Has(() => Int, 'Counted from 1 within its dataset.') number!: number;
  @Has(() => String, 'Of the original file.') sha256!: string;
  @Has(() => GraphQLBigInt, 'The size of the original file.') bytes!: bigint;
  @Has(() => GraphQLJSONObject, 'How the file was read.') options!: object;
  @Has(() => Profile, 'Its columns, classes and splits.') profile!: Profile;
}

export const TableFormat = { CSV: 'csv', PARQUET: 'parquet' };
registerEnumType(TableFormat, {
  name: 'TableFormat',
  description: 'In CSV, text that a spreadsheet would run starts with an apostrophe.',
});

@ObjectType({ description: 'One row of a dataset.' })
export class DatasetRow {
  @Has(() => String, 'Its key.') id!: string;
  @Field(() => [String], {
    nullable: 'items',
    description: "In the order of the profile's columns.",
  })
  cells!: (string | null)[];
}
