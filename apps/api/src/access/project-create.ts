import { createProject } from '@credence/registry';
import { Arg, Ctx, Field, Mutation, ObjectType, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { Payload, payload } from '../graphql/payloads.ts';
import { Project } from './types.ts';

@ObjectType()
class ProjectPayload extends Payload {
  @Field(() => Project, { nullable: true }) project?: Project;
}

@Resolver()
export class ProjectCreate {
  @Mutation(() => ProjectPayload, {
    description: 'Makes a project with you as its admin. Needs an operator.',
  })
  projectCreate(
    @Ctx() { caller }: Context,
    @Arg('name', () => String) name: string,
  ): Promise<ProjectPayload> {
    return payload('project', () => createProject(caller, name));
  }
}
