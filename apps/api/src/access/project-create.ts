import { createProject } from '@credence/registry';
import { Ctx, Mutation, ObjectType, Resolver } from 'type-graphql';

import type { Context } from '../graphql/context.ts';
import { MayHave, Takes } from '../graphql/fields.ts';
import { Payload, payload } from '../graphql/payloads.ts';
import { Project } from './types.ts';

@ObjectType({ description: 'What `projectCreate` did, or why it did not.' })
class ProjectPayload extends Payload {
  @MayHave(() => Project, 'Null if there are errors.') project?: Project;
}

@Resolver()
export class ProjectCreate {
  @Mutation(() => ProjectPayload, {
    description: 'Makes a project with you as its admin. Needs an operator.',
  })
  projectCreate(
    @Ctx() { caller }: Context,
    @Takes('name', () => String, "The new project's.") name: string,
  ): Promise<ProjectPayload> {
    return payload('project', () => createProject(caller, name));
  }
}
