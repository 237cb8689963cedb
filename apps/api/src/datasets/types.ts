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

registerEnumType(Tasks, { name: 'Task' });
registerEnumType(splitRule.enum, { name: 'SplitRule' });
registerEnumType(column.shape.type.enum, { name: 'ColumnType' });
registerEnumType(column.shape.role.enum, { name: 'ColumnRole' });

@ObjectType()
class ValueShare {
  @Field(() => String) value!: string;
  @Field(() => Float) share!: number;
}

@ObjectType()
class Column {
  @Field(() => String) name!: string;
  @Field(() => column.shape.type.enum) type!: string;
  @Field(() => column.shape.role.enum) role!: string;
  @Field(() => Int, { description: 'Rows with no value.' }) missing!: number;
  @Field(() => Float, { nullable: true }) min!: number | null;
  @Field(() => Float, { nullable: true }) max!: number | null;
  @Field(() => [Float], {
    description: 'Shares in equal bins from `min` to `max`. Empty for text.',
  })
  histogram!: number[];
  @Field(() => [ValueShare], { description: 'Empty for numbers.' }) commonest!: ValueShare[];
}

@ObjectType()
class ClassCount {
  @Field(() => String) name!: string;
  @Field(() => Int) rows!: number;
}

@ObjectType({ description: 'The rows in each split.' })
class Splits {
  @Field(() => Int) train!: number;
  @Field(() => Int) validation!: number;
  @Field(() => Int) calibration!: number;
  @Field(() => Int) test!: number;
}

@ObjectType({ description: 'The sizes are the largest that are stored.' })
class Images {
  @Field(() => Int) width!: number;
  @Field(() => Int) height!: number;
  @Field(() => Int) channels!: number;
  @Field(() => Int, {
    nullable: true,
    description: 'How many times smaller the small versions are.',
  })
  scale!: number | null;
  @Field(() => [String], { description: 'PNG data URLs, one for each sample row.' })
  thumbnails!: string[];
}

@ObjectType({ description: 'What was found in a file.' })
class Profile {
  @Field(() => Int) rows!: number;
  @Field(() => Tasks, { nullable: true, description: 'Null for unlabelled data.' })
  task!: Task | null;
  @Field(() => [Column]) columns!: Column[];
  @Field(() => [ClassCount]) classes!: ClassCount[];
  @Field(() => Splits) splits!: Splits;
  @Field(() => splitRule.enum) splitRule!: string;
  @Field(() => GraphQLJSON, { description: 'A few rows, each a list of text or null.' })
  sampleRows!: unknown;
  @Field(() => Images, { nullable: true, description: 'Null for a table.' }) images!: Images | null;
  @Field(() => [String]) warnings!: string[];
}

@ObjectType()
export class Dataset extends Stored {
  @Field(() => String) name!: string;
}

@ObjectType({ description: 'A file with its profile and splits. It never changes.' })
export class DatasetVersion extends Authored {
  @MayHave(() => GraphQLISODateTime, 'Null unless it is archived.') archivedAt!: Date | null;
  @Field(() => Int) number!: number;
  @Field(() => String, { description: 'Of the original file.' }) sha256!: string;
  @Field(() => GraphQLBigInt, { description: 'The size of the original file.' }) bytes!: bigint;
  @Field(() => GraphQLJSONObject, { description: 'How the file was read.' }) options!: object;
  @Field(() => Profile) profile!: Profile;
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
