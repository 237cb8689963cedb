import { Arg, Field, GraphQLISODateTime, ID, InputType, ObjectType } from 'type-graphql';

const project = { defaultValue: 'default', description: "The project's name." };

export const ProjectArg = (): ReturnType<typeof Arg> => Arg('project', () => String, project);

@InputType()
export class ProjectInput {
  @Field(() => String, project) project!: string;
}

@InputType()
export class NameFilter {
  @Field(() => String, { nullable: true, description: 'Ignores case.' }) nameContains?:
    | string
    | null;
}

/** The fields that every stored thing has. */
@ObjectType()
export class Stored {
  @Field(() => ID) id!: string;
  @Field(() => GraphQLISODateTime) createdAt!: Date;
}

export const REFERENCE = '`NAME@N`, or `NAME` for the latest version.';
