import { column, task, type Task } from '@credence/contracts';
import { GraphQLBigInt, GraphQLJSONObject } from 'graphql-scalars';
import { Field, Int, ObjectType, registerEnumType } from 'type-graphql';

import { Stored } from '../graphql/common.ts';

registerEnumType(task.enum, { name: 'Task' });
registerEnumType(column.shape.type.enum, { name: 'ColumnType' });
registerEnumType(column.shape.role.enum, { name: 'ColumnRole' });

@ObjectType()
class Column {
  @Field(() => String) name!: string;
  @Field(() => column.shape.type.enum) type!: string;
  @Field(() => column.shape.role.enum) role!: string;
  @Field(() => Int, { description: 'Rows with no value.' }) missing!: number;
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

@ObjectType({ description: 'What was found in a file.' })
class Profile {
  @Field(() => Int) rows!: number;
  @Field(() => task.enum, { nullable: true, description: 'Null for unlabelled data.' })
  task!: Task | null;
  @Field(() => [Column]) columns!: Column[];
  @Field(() => [ClassCount]) classes!: ClassCount[];
  @Field(() => Splits) splits!: Splits;
  @Field(() => [String]) warnings!: string[];
}

@ObjectType()
export class Dataset extends Stored {
  @Field(() => String) name!: string;
}

@ObjectType({ description: 'A file with its profile and splits. It never changes.' })
export class DatasetVersion extends Stored {
  @Field(() => Int) number!: number;
  @Field(() => String, { description: 'Of the original file.' }) sha256!: string;
  @Field(() => GraphQLBigInt, { description: 'The size of the original file.' }) bytes!: bigint;
  @Field(() => GraphQLJSONObject, { description: 'How the file was read.' }) options!: object;
  @Field(() => Profile) profile!: Profile;
}
