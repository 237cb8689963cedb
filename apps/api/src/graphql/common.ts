import { Arg, Field, GraphQLISODateTime, ID, InputType, ObjectType } from 'type-graphql';

import { Has, MayHave } from './fields.ts';

const project = { defaultValue: 'default', description: "The project's name." };

export const ProjectArg = (): ReturnType<typeof Arg> => Arg('project', () => String, project);

@InputType()
export class ProjectInput {
  @Field(() => String, project) project!: string;
}

export const MODEL_REFERENCE = '`NAME@N`, `NAME@alias`, or `NAME` for the latest version.';

@InputType({ description: 'A model version.' })
export class VersionInput extends ProjectInput {
  @Has(() => String, MODEL_REFERENCE) version!: string;
}

@InputType({ description: 'Which names to list.' })
export class NameFilter {
  @MayHave(() => String, 'Ignores case.') nameContains?: string | null;
}

/** The fields that every stored thing has. */
@ObjectType()
export class Stored {
  @Has(() => ID, 'Unique, and never used again.') id!: string;
  @Has(() => GraphQLISODateTime, 'When it was made.') createdAt!: Date;
}

export const REFERENCE = '`NAME@N`, or `NAME` for the latest version.';

export const ArchivedArg = (): ReturnType<typeof Arg> =>
  Arg('archived', () => Boolean, {
    defaultValue: false,
    description: 'Lists the archived ones, in place of the others.',
  });
